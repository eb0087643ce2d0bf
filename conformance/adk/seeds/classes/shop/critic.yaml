agent_class: shop.custom.Critic
name: critic
instruction: Find faults.
