#pragma once

#include <string>

namespace karst::test {

// One file holds the checkout's place, so that the compiler's cache serves every other checkout.

/// Of a file or a folder of the project, such as "scenes/valley.toml".
std::string source_path(const std::string& name);
std::string program_path();
std::string sandbox_path();

}  // namespace karst::test
