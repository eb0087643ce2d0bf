name: site/no-broken-links
description: Every link leads somewhere
mode: required
wraps: site/count-broken-links
argument_mapping:
  folder: public
transform: |
  def transform(output):
      broken = output["broken"]
      return {"passed": broken == 0, "message": f"{broken} broken links"}
resource_slots:
  - name: site
    resource_type: git-checkout
    access: read_only
timeout: 120
