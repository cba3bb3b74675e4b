#include "gltf_file.hpp"

#include <charconv>

#include <nlohmann/json.hpp>

#include "disk/text.hpp"
#include "model_readers.hpp"

namespace karst::formats {
namespace {

using Json = nlohmann::json;

struct Chunks {
    std::string_view json, binary;
};

Result<Chunks> chunks_of(std::string_view content) {
    if (!std::string_view("glTF").starts_with(content.substr(0, 4))) {
        const Result<std::string_view> text = disk::as_text(content);
        if (!text || !text->substr(std::min(text->find_first_not_of(" \t\r\n"), text->size()))
                          .starts_with('{'))
            return damaged("it is not a GLB file, nor glTF text in UTF-8");
        return Chunks{*text};
    }
    constexpr std::size_t header_bytes = 12, chunk_header_bytes = 8;
    if (content.size() < header_bytes || content.size() < little_endian_at(content, 8))
        return damaged("it is cut off after " + std::to_string(content.size()) + " bytes");
    if (const std::uint32_t version = little_endian_at(content, 4); version != 2)
        return Error{ErrorCode::incompatible,
                     "it is glTF " + std::to_string(version) + "; it must be glTF 2"};
    Chunks chunks;
    std::string_view rest = content.substr(header_bytes);
    for (std::string_view* chunk : {&chunks.json, &chunks.binary}) {
        if (rest.size() < chunk_header_bytes) break;
        const std::size_t size = little_endian_at(rest, 0);
        if (size > rest.size() - chunk_header_bytes)
            return damaged("a chunk claims more bytes than the file holds");
        *chunk = rest.substr(chunk_header_bytes, size);
        rest.remove_prefix(chunk_header_bytes + size);
    }
    return chunks;
}

Result<> check_demands(const Json& json) {
    const std::string version = json.at("asset").at("version");
    if (!version.starts_with("2."))
        return Error{ErrorCode::incompatible,
                     "it is glTF " + in_one_line(version) + "; it must be glTF 2"};
    for (const std::string name : json.value("extensionsRequired", Json::array())) {
        if (name != "KHR_mesh_quantization" && name != draco_extension &&
            name != meshopt_extension && name != instancing_extension &&
            name != texture_transform_extension)
            return Error{ErrorCode::incompatible, "it needs the extension " + in_one_line(name) +
                                                      "; export it without that"};
    }
    return {};
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned char byte = 0;
        const bool is_escape =
            uri[i] == '%' && i + 2 < uri.size() &&
            std::from_chars(&uri[i + 1], &uri[i + 2] + 1, byte, 16).ptr == &uri[i + 2] + 1;
        text += is_escape ? static_cast<char>(byte) : uri[i];
        i += is_escape ? 2 : 0;
    }
    return text;
}

/// What tinygltf would misread: it takes a + for a space, and refuses a buffer that only stands in
/// for compressed data. So this reads those that are not data URIs, and leaves it placeholders.
class OutsideData {
public:
    Result<> take_buffers(Json& buffers, std::string_view binary,
                          const std::filesystem::path& folder) {
        for (std::size_t i = 0; i < buffers.size(); ++i) {
            Json& buffer = buffers[i];
            const std::string uri = buffer.value("uri", "");
            if (uri.starts_with("data:")) continue;
            const std::filesystem::path file = folder / path_of(percent_decoded(uri));
            const bool is_fallback = buffer.value(
                Json::json_pointer("/extensions/" + meshopt_extension + "/fallback"), false);
            const Result<std::string> bytes = is_fallback   ? std::string()
                                              : uri.empty() ? std::string(binary)
                                                            : read_file(file);
            if (!bytes)
                return damaged("cannot read its buffer " + in_quotes(file) + ": " +
                               bytes.error().message);
            buffers_[i].assign(bytes->begin(), bytes->end());
            buffer = placeholder();
        }
        return {};
    }

    void take_images(Json& images) {
        for (std::size_t i = 0; i < images.size(); ++i) {
            if (!images[i].value("uri", "").starts_with("data:"))
                images_[i] = std::exchange(images[i], placeholder());
        }
    }

    void put_back(tinygltf::Model& model) {
        for (auto& [i, bytes] : buffers_) model.buffers.at(i).data = std::move(bytes);
        for (const auto& [i, json] : images_) {
            tinygltf::Image& image = model.images.at(i);
            image = {};
            image.uri = percent_decoded(json.value("uri", ""));
            image.bufferView = json.value("bufferView", -1);
        }
    }

private:
    static Json placeholder() {
        return {{"byteLength", 1}, {"uri", "data:application/octet-stream;base64,AA=="}};
    }

    std::map<std::size_t, std::vector<unsigned char>> buffers_;
    std::map<std::size_t, Json> images_;
};

bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                std::string* /*warning*/, int /*width*/, int /*height*/, const unsigned char* bytes,
                int size, void* /*context*/) {
    image->image.assign(bytes, bytes + size);
    return true;
}

}  // namespace

Result<tinygltf::Model> load_gltf(std::string_view content, const std::filesystem::path& folder) {
    const Result<Chunks> chunks = chunks_of(content);
    if (!chunks) return chunks.error();
    Json json = Json::parse(chunks->json);
    if (Result<> met = check_demands(json); !met) return met.error();
    OutsideData outside;
    if (json.contains("buffers")) {
        if (Result<> taken = outside.take_buffers(json["buffers"], chunks->binary, folder); !taken)
            return taken.error();
    }
    if (json.contains("images")) outside.take_images(json["images"]);
    json.erase("animations");

    // It insists on a view for indices, which those of Draco lack. This has it pass them by.
    if (json.contains("meshes")) {
        for (Json& mesh : json["meshes"]) {
            for (Json& primitive : mesh.at("primitives")) {
                primitive["extras"] = primitive.value("indices", -1);
                primitive.erase("indices");
            }
        }
    }

    tinygltf::TinyGLTF loader;
    loader.SetImageLoader(&keep_image, nullptr);
    tinygltf::Model model;
    std::string error, warning;
    const std::string text = json.dump();
    if (!loader.LoadASCIIFromString(&model, &error, &warning, text.data(),
                                    static_cast<unsigned>(text.size()), {}))
        return damaged("it is damaged (" + in_one_line(error) + ")");
    outside.put_back(model);
    for (tinygltf::Mesh& mesh : model.meshes) {
        for (tinygltf::Primitive& primitive : mesh.primitives)
            primitive.indices = primitive.extras.GetNumberAsInt();
    }
    return model;
}

}  // namespace karst::formats
