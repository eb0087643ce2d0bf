from google.adk import Agent, Workflow


def count(node_input):  # keep
    return "3"


clerk = Agent(name="clerk")  # keep
packer = Agent(name="packer")  # keep
root_agent = Workflow(name="orders", edges=[("START", count, clerk), (clerk, {"pack": packer})])
