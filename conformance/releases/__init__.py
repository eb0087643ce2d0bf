"""Write the tables of what each release of a Python framework has, from its wheels and without importing them."""
