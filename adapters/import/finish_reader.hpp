#pragma once

#include <filesystem>
#include <karst/import.hpp>
#include <map>
#include <string_view>

namespace karst::formats {

/// Finds the images and the MTL files that a model names. What is missing becomes a warning.
class FinishReader {
public:
    FinishReader(std::filesystem::path folder, std::vector<std::string>& warnings)
        : folder_(std::move(folder)), warnings_(warnings) {}

    /// Of an MTL file.
    std::string text_in(std::string_view file);
    std::shared_ptr<const Bytes> image_in(std::string_view file);
    /// For one that lies in the model's own file.
    std::shared_ptr<const Bytes> image_of(std::string_view name, ByteView content);

private:
    std::filesystem::path find(std::string_view file) const;

    std::filesystem::path folder_;
    std::vector<std::string>& warnings_;
    std::map<std::string, std::shared_ptr<const Bytes>, std::less<>> images_;
};

}  // namespace karst::formats
