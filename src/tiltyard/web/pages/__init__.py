"""The pages: a blueprint for each kind of visitor."""
