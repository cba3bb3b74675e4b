#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include <gmock/gmock.h>

#include <karst/import.hpp>

#include "adapters/whole_file.hpp"
#include "support/scratch_folder.hpp"
#include "support/worlds.hpp"

namespace karst::test {

template <class Number>
std::string packed(const std::vector<Number>& numbers, bool big_endian = false) {
    std::string all;
    for (const Number number : numbers) {
        auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
        if (big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(bytes);
        all.append(bytes.data(), bytes.size());
    }
    return all;
}

/// `value(column, row)`, row after row.
template <class Number, class Value>
std::vector<Number> grid_of(int columns, int rows, const Value& value) {
    std::vector<Number> samples(columns * rows);
    for (int i = 0; i < columns * rows; ++i)
        samples[i] = static_cast<Number>(value(i % columns, i / columns));
    return samples;
}

struct HeightmapFixture : testing::Test {
    explicit HeightmapFixture(const char8_t* name) : file(folder.path() / name) {}

    Result<HeightmapFile> read(const std::string& content) const {
        write_whole(file, content);
        return read_heightmap(file, options);
    }

    void expect_refused(const std::string& content, ErrorCode code,
                        const std::string& cause) const {
        const auto map = read(content);
        EXPECT_TRUE(fails(map, code, cause));
        EXPECT_TRUE(fails(map, code, file.string()));
    }

    /// For a format with no checksums, where a changed byte may give other heights.
    void expect_safe_from_damage(const std::string& content) const {
        for (std::size_t i = 0; i < content.size(); ++i) {
            EXPECT_TRUE(fails(read(content.substr(0, i)), ErrorCode::corrupt_data))
                << "cut at " << i;
            for (const char flip : {'\x01', '\x7f', '\x80'}) {
                std::string damaged = content;
                damaged[i] = static_cast<char>(damaged[i] ^ flip);
                const auto map = read(damaged);
                if (!map) continue;
                EXPECT_EQ(std::ssize(map->samples), map->columns * map->rows) << "byte " << i;
                EXPECT_TRUE(
                    std::ranges::all_of(map->samples, [](float x) { return std::isfinite(x); }));
            }
        }
    }

    ScratchFolder folder;
    std::filesystem::path file;
    HeightmapOptions options = {.smooth_steps = false};
};

}  // namespace karst::test
