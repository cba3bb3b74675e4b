#pragma once

#include <map>
#include <span>

#include "gltf_file.hpp"

namespace karst::formats {

/// The values of an accessor.
struct Numbers {
    std::vector<double> values;
    std::size_t width = 1;

    std::size_t size() const { return values.size() / width; }
    /// `absent` stands for a component that the type lacks.
    double at(std::size_t index, std::size_t component, double absent = 0) const {
        return component < width ? values.at(index * width + component) : absent;
    }
};

/// Unpacks the data of a glTF. It throws where that is damaged, as the libraries around it do.
class GltfData {
public:
    explicit GltfData(const tinygltf::Model& model) : model_(model) {}

    std::span<const unsigned char> view(int index);
    Numbers accessor(int index);
    /// Those that a reader uses, by their names, with "indices" if it has any.
    std::map<std::string, Numbers> attributes(const tinygltf::Primitive& primitive);

private:
    void add_draco(const tinygltf::Primitive& primitive, std::map<std::string, Numbers>& found);

    const tinygltf::Model& model_;
    std::map<int, std::vector<unsigned char>> unpacked_;
};

}  // namespace karst::formats
