"""The web host. `app.create_app` makes the pages, and `server.listen` serves them."""
