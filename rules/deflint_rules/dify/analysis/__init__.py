"""What several rules consult. Dify's nodes are called steps here, to keep them apart from the nodes of a document."""
