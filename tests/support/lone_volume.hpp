#pragma once

#include "persist/stored_volume.hpp"
#include "support/worlds.hpp"

namespace karst::test {

/// The first volume of a layout, with no world around it.
class LoneVolume {
public:
    explicit LoneVolume(const Layout& layout, const Generators& generators = {})
        : state_(must(detail::begin_volume(
              {1},
              must(detail::CheckedVolumeDef::of(
                  layout.volumes[0], {must(detail::make_palette(layout.materials)), generators})),
              pager_))) {}

    detail::VolumeState& operator*() const { return *state_; }

private:
    std::unique_ptr<Storage> storage_ = make_memory_storage();
    detail::Pager pager_{*storage_};
    detail::SharedVolume state_;
};

}  // namespace karst::test
