#pragma once

#include <map>
#include <vector>

#include "adapters/whole_file.hpp"

namespace karst::test {

/// The rows of a tab-separated file, each by the titles in its first line.
inline std::vector<std::map<std::string, std::string>> read_table(
    const std::filesystem::path& file) {
    std::ifstream lines(file);
    std::string first_line;
    std::getline(lines, first_line);
    std::vector<std::map<std::string, std::string>> rows;
    for (std::string line; std::getline(lines, line);) {
        std::istringstream titles(first_line);
        std::istringstream cells(line);
        auto& row = rows.emplace_back();
        for (std::string title; std::getline(titles, title, '\t');)
            std::getline(cells, row[title], '\t');
    }
    return rows;
}

}  // namespace karst::test
