#pragma once

#include "simulator/mpi/programs/hosted_program.hpp"

namespace experiments {

/// The file and line of each call, as far as the program's image has debugging information.
std::vector<simulator::Site> with_source_lines(const std::vector<simulator::CallSite>& calls, std::string_view image);

/// Such as ` at line 41`, with the file if the sites are in several; or nothing if the line is not known.
std::string at_line(const std::vector<simulator::Site>& sites, int site);
/// Such as `MPI_Send at line 41`.
std::string call_at_line(const std::vector<simulator::Site>& sites, int site);

}  // namespace experiments
