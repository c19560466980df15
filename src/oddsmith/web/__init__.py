"""The web app: a typed API over the workbench, and the page that draws it. The page restates no rule."""
