slosh_test(fuzz SOURCES fuzz_test.cpp LINKS slosh::app fmt::fmt)
