if(NOT TARGET refl::refl-gen)
    return()
endif()

refl_add_example(generated)
refl_generate(example_generated HEADERS game.h)
refl_generate(example_generated HEADERS time.h ALL MATCH "struct tm" EXCLUDE "tm.*tm_gmtoff"
    "tm.*tm_zone" ATTRIBUTES time.refl)
