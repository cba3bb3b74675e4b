#pragma once

#include <gmock/gmock.h>

#include <karst/sqlite.hpp>

#include "adapters/entries.hpp"
#include "adapters/whole_file.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {

inline std::unique_ptr<Storage> must_open(const std::filesystem::path& file) {
    return opened(open_sqlite(file));
}

struct SaveFixture : testing::Test {
    ScratchFolder folder;
    std::filesystem::path file = folder.path() / "world.save";
};

}  // namespace karst::test
