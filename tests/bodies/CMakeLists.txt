slosh_test(bodies SOURCES bodies_test.cpp motion_test.cpp LINKS slosh::bodies)
slosh_test(floating SOURCES floating_test.cpp LINKS slosh::bodies fmt::fmt)
slosh_test(motion_table SOURCES motion_table_test.cpp LINKS slosh::bodies fmt::fmt)
