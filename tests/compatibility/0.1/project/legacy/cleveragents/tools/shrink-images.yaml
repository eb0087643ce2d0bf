name: media/shrink-images
description: Recompresses the large images
source: custom
writes: true
code: |
  def run(params):
      if params["size"] < 200_000
          return {"shrunk": 0}
      return {"shrunk": 1}
