refl_add_example(inventory)
