slosh_test(particle_file SOURCES particle_file_test.cpp LINKS slosh::particles)
