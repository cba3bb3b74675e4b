#include "bodies/body_causes.hpp"

#include "save/format.hpp"

namespace karst::detail {
namespace {

const std::string causes_key = "causes";

}  // namespace

Result<> BodyCauses::load(const SavedState& saved, const VolumeSet& volumes) {
    const auto found = saved.find(causes_key);
    if (found == saved.end()) return {};
    const std::map<std::string, VolumeId> ids = volumes.ids_by_name();
    ByteReader in(found->second);
    while (!in.at_end() && !in.failed()) {
        const auto id = ids.find(in.text());
        const AuthorId author{static_cast<std::uint32_t>(in.natural(UINT32_MAX))};
        if (in.byte() == 0) hooks_.assume_no_rule(author);
        if (id != ids.end()) causes_[id->second] = {id->first, {author}};
    }
    return in.done() ? Result<>{} : damaged_save("the players of its bodies cannot be read");
}

void BodyCauses::save() {
    if (!std::exchange(is_unsaved_, false)) return;
    ByteWriter out;
    for (const auto& [id, entry] : causes_) {
        const AuthorId author = entry.cause.author;
        if (author)
            out.text(entry.name).natural(author.value).byte(hooks_.has_rule(author) ? 1 : 0);
    }
    hooks_.write(causes_key, out.bytes().empty() ? std::nullopt : std::optional(out.take()));
}

Cause BodyCauses::of(VolumeId body) const {
    const auto found = causes_.find(body);
    return found != causes_.end() ? found->second.cause : Cause{};
}

void BodyCauses::set(const VolumeState& body, const Cause& cause) {
    if (!body.traits().is_replicated) return;
    is_unsaved_ = is_unsaved_ || of(body.id()).author != cause.author;
    causes_[body.id()] = {body.name(), cause};
}

void BodyCauses::forget(VolumeId body) {
    is_unsaved_ = is_unsaved_ || of(body).author;
    causes_.erase(body);
}

}  // namespace karst::detail
