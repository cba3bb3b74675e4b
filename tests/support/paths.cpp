#include "paths.hpp"

namespace karst::test {

std::string source_path(const std::string& name) { return KARST_SOURCE_DIR "/" + name; }
std::string program_path() { return KARST_PROGRAMS_DIR "/karst"; }
std::string sandbox_path() { return KARST_PROGRAMS_DIR "/karst-sandbox"; }

}  // namespace karst::test
