slosh_test(contacts SOURCES contact_test.cpp LINKS slosh::solids)
slosh_test(seeding SOURCES fills_test.cpp review_test.cpp seeding_test.cpp wet_sides_test.cpp LINKS slosh::fluid_scene fmt::fmt)
