# Built by tests/fuzz/run.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz.cpp marking.cpp stored.cpp)
target_link_libraries(fuzz PRIVATE experiments_lab experiments_programs experiments_formats simulator_simgrid
                                   simulator_mpi_recording -fsanitize=fuzzer)
