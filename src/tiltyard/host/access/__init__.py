"""Who may act: private links, and sheets that wait to be admitted."""
