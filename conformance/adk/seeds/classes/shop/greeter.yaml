agent_class: shop.custom.Greeter
name: greeter
description: Says hello.
