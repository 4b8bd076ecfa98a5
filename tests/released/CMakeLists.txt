slosh_test(released SOURCES released_test.cpp LINKS slosh::app RANKS 1 3)
