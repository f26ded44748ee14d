refl_add_example(demo)
