"""Questions as files: the material that they are made from, and the papers that they become."""
