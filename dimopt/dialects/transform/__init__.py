"""The transform dialect: scripts that say which transformations to apply to which ops."""
