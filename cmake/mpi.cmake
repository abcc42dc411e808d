# heed::mpi and the command heed-mpi. An object library is linked even though nothing calls it.

if(HEED_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)  # the C functions are enough
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_library(heed_mpi OBJECT models/train/mpi/mpi.cpp)
  add_library(heed::mpi ALIAS heed_mpi)
  set_target_properties(heed_mpi PROPERTIES EXPORT_NAME mpi)
  target_link_libraries(heed_mpi PUBLIC heed_models MPI::MPI_CXX)

  add_executable(heed-mpi cli/main.cpp)
  target_link_libraries(heed-mpi PRIVATE heed_cli heed_mpi)
endif()
