slosh_test(contacts SOURCES contact_test.cpp LINKS slosh::solids)
slosh_test(seeding SOURCES seeding_test.cpp LINKS slosh::fluid_scene)
