# The container image. docs/install.md says how to use it.

.PHONY: image image-root

image: build
	tools/image/image.sh archive '$(VERSION)'

# The image's files alone, in the new folder DEST. The Dockerfile copies them.
image-root: build
	tools/image/image.sh root '$(DEST)'
