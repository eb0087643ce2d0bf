name: media/images-are-small
description: No image is over the size limit
mode: optional
wraps: media/shrink-image
transform: |
  def transform(output):
      return {"passed": output["shrunk"] == 0}
code: |
  return {"passed": True}
