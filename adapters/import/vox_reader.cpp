#include <map>

#include "model_readers.hpp"
#include "text_cursor.hpp"

// MagicaVoxel's file is chunks: models of up to 256³ voxels, a palette, and a tree of nodes that
// place the models. Z is up.
namespace karst::formats {
namespace {

constexpr double voxel_metres = 0.1;  ///< As MagicaVoxel exports them.
constexpr int max_side = 256, max_depth = 64, max_placed = 1 << 16;

using Dictionary = std::map<std::string_view, std::string_view>;

/// Gives zeros past the end, and remembers that.
class Cursor {
public:
    explicit Cursor(std::string_view bytes) : rest_(bytes) {}

    bool is_cut_off() const { return is_cut_off_; }
    bool has_more() const { return !rest_.empty(); }
    std::string_view bytes(std::size_t count) {
        is_cut_off_ = is_cut_off_ || count > rest_.size();
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return is_cut_off_ ? std::string_view() : taken;
    }
    std::uint32_t number() {
        const std::string_view taken = bytes(4);
        return is_cut_off_ ? 0 : little_endian_at(taken, 0);
    }
    Dictionary dictionary() {
        Dictionary pairs;
        for (std::uint32_t left = number(); left > 0 && !is_cut_off_; --left) {
            const std::string_view key = bytes(number());
            pairs[key] = bytes(number());
        }
        return pairs;
    }

private:
    std::string_view rest_;
    bool is_cut_off_ = false;
};

struct Model {
    glm::ivec3 size;
    std::string_view voxels;  ///< X, Y, Z and colour of each.
};

struct Node {
    glm::dmat4 transform{1};
    std::vector<std::uint32_t> children;
    std::optional<std::uint32_t> model, layer;
    bool is_hidden = false;
};

/// That of a file which has none: a cube of colours, and then ramps of red, green, blue and grey.
std::array<Colour, 256> default_palette() {
    std::array<Colour, 256> palette{};
    const auto level = [](int step) { return static_cast<std::uint8_t>(255 - 51 * step); };
    for (int i = 0; i < 215; ++i)
        palette[i + 1] = {level(i / 36), level(i / 6 % 6), level(i % 6), 255};
    for (int i = 0; i < 40; ++i) {
        const int sixteenth = 14 - i % 10 - i % 10 / 2;
        const auto part = [&](int ramp) {
            return static_cast<std::uint8_t>(i / 10 == ramp || i >= 30 ? 17 * sixteenth : 0);
        };
        palette[216 + i] = {part(0), part(1), part(2), 255};
    }
    return palette;
}

glm::dmat4 transform_of(Dictionary frame) {
    glm::dmat4 matrix(1);
    // For each of the first two rows the column of its entry, and then the signs of all three.
    if (const unsigned bits = to_number<unsigned>(frame["_r"]).value_or(4);
        (bits & 3) < 3 && (bits >> 2 & 3) < 3 && (bits & 3) != (bits >> 2 & 3)) {
        const std::array columns{bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)};
        matrix = glm::dmat4(glm::dmat3(0));
        for (int row = 0; row < 3; ++row)
            matrix[static_cast<int>(columns[row])][row] = (bits >> (4 + row) & 1) != 0 ? -1 : 1;
    }
    for (int axis = 0; axis < 3; ++axis)
        matrix[3][axis] = to_number<int>(take_word(frame["_t"])).value_or(0);
    return matrix;
}

class VoxFile {
public:
    /// False if it is damaged.
    bool add_chunk(std::string_view kind, Cursor in) {
        if (kind == "SIZE") {
            Model& model = models_.emplace_back();
            for (int axis = 0; axis < 3; ++axis) {
                const std::uint32_t side = in.number();
                if (side > max_side) return false;
                model.size[axis] = static_cast<int>(side);
            }
        }
        if (kind == "XYZI" && !models_.empty())
            models_.back().voxels = in.bytes(std::size_t{4} * in.number());
        for (int i = 1; kind == "RGBA" && i < 256; ++i)
            std::ranges::copy(in.bytes(4), palette_[i].begin());
        if (kind == "LAYR") {
            const std::uint32_t id = in.number();
            hidden_layers_[id] = in.dictionary()["_hidden"] == "1";
        }
        if (kind == "nTRN" || kind == "nGRP" || kind == "nSHP") add_node(kind, in);
        return !in.is_cut_off();
    }

    Result<> add_to(ModelBuilder& builder) {
        const glm::dmat4 upright = glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) * voxel_metres;
        if (!nodes_.empty()) return place(0, upright, 0, builder);
        // Those of an old file are the frames of an animation.
        return models_.empty() ? Result<>{} : add_model(0, upright, builder);
    }

private:
    void add_node(std::string_view kind, Cursor& in) {
        Node& node = nodes_[in.number()];
        node.is_hidden = in.dictionary()["_hidden"] == "1";
        if (kind == "nTRN") {
            node.children = {in.number()};
            in.number();
            node.layer = in.number();
            if (in.number() > 0) node.transform = transform_of(in.dictionary());
            return;
        }
        std::uint32_t count = in.number();
        if (kind == "nSHP" && count > 0) node.model = in.number();
        for (; kind == "nGRP" && count > 0 && !in.is_cut_off(); --count)
            node.children.push_back(in.number());
    }

    Result<> place(std::uint32_t id, const glm::dmat4& parent, int depth, ModelBuilder& builder) {
        const auto found = nodes_.find(id);
        if (found == nodes_.end() || depth > max_depth || ++placed_ > max_placed)
            return damaged("its tree of nodes is damaged");
        const Node& node = found->second;
        if (node.is_hidden || (node.layer && hidden_layers_[*node.layer])) return {};
        if (node.model) return add_model(*node.model, parent, builder);
        for (const std::uint32_t child : node.children) {
            if (Result<> added = place(child, parent * node.transform, depth + 1, builder); !added)
                return added;
        }
        return {};
    }

    Result<> add_model(std::uint32_t index, const glm::dmat4& transform, ModelBuilder& builder) {
        if (index >= models_.size()) return damaged("a node names a model that it lacks");
        const auto [known, is_new] = parts_.try_emplace(index);
        if (Result<> made = is_new ? add_faces(models_[index], known->second) : Result<>{}; !made)
            return made;
        return builder.add(known->second, transform);
    }

    /// Those between a voxel and the air, around the model's middle.
    Result<> add_faces(const Model& model, Part& part) const {
        const glm::ivec3 size = model.size + 2;
        std::vector<bool> is_filled(std::size_t{1} * size.x * size.y * size.z);
        const auto at = [&](glm::ivec3 v) {
            return is_filled[(v.x + 1) + size.x * ((v.y + 1) + size.y * (v.z + 1))];
        };
        const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(model.voxels[i]); };
        for (std::size_t i = 0; i < model.voxels.size(); i += 4) {
            const glm::ivec3 voxel(byte(i), byte(i + 1), byte(i + 2));
            if (glm::any(glm::greaterThanEqual(voxel, model.size)))
                return damaged("a voxel lies outside its model");
            at(voxel) = true;
        }
        for (std::size_t i = 0; i < model.voxels.size(); i += 4) {
            const glm::ivec3 voxel(byte(i), byte(i + 1), byte(i + 2));
            for (int face = 0; face < 6; ++face) {
                glm::ivec3 out(0), u(0), v(0);
                out[face % 3] = face < 3 ? 1 : -1;
                if (at(voxel + out)) continue;
                u[(face + (face < 3 ? 1 : 2)) % 3] = v[(face + (face < 3 ? 2 : 1)) % 3] = 1;
                const glm::ivec3 corner = voxel + glm::max(out, 0) - model.size / 2;
                const auto first = static_cast<std::uint32_t>(part.positions.size());
                part.positions.insert(part.positions.end(),
                                      {corner, corner + u, corner + u + v, corner + v});
                part.colours.resize(part.positions.size(), palette_[byte(i + 3)]);
                part.indices.insert(part.indices.end(),
                                    {first, first + 1, first + 2, first, first + 2, first + 3});
            }
            if (Result<> fits = check_triangle_count(part.indices.size() / 3); !fits) return fits;
        }
        return {};
    }

    std::vector<Model> models_;
    std::array<Colour, 256> palette_ = default_palette();
    std::map<std::uint32_t, Node> nodes_;
    std::map<std::uint32_t, bool> hidden_layers_;
    std::map<std::uint32_t, Part> parts_;
    int placed_ = 0;
};

}  // namespace

Result<> read_vox(std::string_view content, ModelBuilder& model) {
    if (!std::string_view("VOX ").starts_with(content.substr(0, 4)))
        return damaged("it is not a MagicaVoxel file");
    Cursor file(content);
    file.bytes(12);  // The mark, the version and the name of the chunk that holds all others.
    const std::uint32_t own = file.number(), inner = file.number();
    file.bytes(own);
    Cursor chunks(file.bytes(inner));
    if (file.is_cut_off())
        return damaged("it is cut off after " + std::to_string(content.size()) + " bytes");
    VoxFile vox;
    while (chunks.has_more()) {
        const std::string_view kind = chunks.bytes(4);
        const std::uint32_t size = chunks.number();
        chunks.number();
        const std::string_view body = chunks.bytes(size);
        if (chunks.is_cut_off() || !vox.add_chunk(kind, Cursor(body)))
            return damaged("one of its chunks is damaged");
    }
    return vox.add_to(model);
}

}  // namespace karst::formats
