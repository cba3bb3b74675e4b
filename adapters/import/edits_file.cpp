#include <karst/import.hpp>

#include "files.hpp"

namespace karst {

Result<> export_edits(const World& world, VolumeId volume, const std::filesystem::path& file) {
    Result<> done = formats::replace_file(file, [&](std::ostream& out) -> Result<> {
        const Result<Bytes> edits = world.export_edits(volume);
        if (!edits) return edits.error();
        out.write(reinterpret_cast<const char*>(edits->data()), std::ssize(*edits));
        return {};
    });
    if (done) return done;
    return formats::export_failure(file, done.error());
}

Result<EditResult> import_edits(World& world, VolumeId volume, const std::filesystem::path& file) {
    const Result<std::string> edits = formats::read_file(file);
    Result<EditResult> done =
        edits ? world.import_edits(volume, std::as_bytes(std::span(*edits))) : edits.error();
    if (done) return done;
    return Error{done.error().code,
                 "cannot import " + formats::in_quotes(file) + ": " + done.error().message};
}

}  // namespace karst
