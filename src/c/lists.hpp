#pragma once

#include <karst/fields.hpp>

#include "c/calls.hpp"

// Each of these owns the arrays that a struct for C points to. But for SettingList, they point in
// turn to the text of what they were made from.

namespace karst::c_api {

inline std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
    return converted(texts, [](const std::string& text) { return text.c_str(); });
}

inline std::vector<const char*> names_in(std::span<const MaterialDef> palette) {
    return converted(palette, [](const MaterialDef& material) { return material.name.c_str(); });
}

inline karst_amount to_c(const Amount& amount) {
    return {amount.name.c_str(), amount.voxels, amount.cubic_metres};
}

class AmountList {
public:
    explicit AmountList(const Amounts& amounts)
        : items_(converted(amounts, [](const Amount& amount) { return to_c(amount); })) {}
    karst_amounts view() const { return {items_.data(), items_.size()}; }

private:
    std::vector<karst_amount> items_;
};

/// An edit's result, with its own copy of all that it points to.
class ResultLists {
public:
    explicit ResultLists(EditResult result) : result_(std::move(result)) {}
    ResultLists(const ResultLists&) = delete;
    ResultLists& operator=(const ResultLists&) = delete;

    karst_edit_result view() const {
        return {sizeof(karst_edit_result),
                result_.changed,
                total_voxels(result_.dug),
                total_voxels(result_.built),
                total_voxels(result_.fell),
                total_voxels(result_.carved),
                dug_.view(),
                built_.view(),
                fell_.view(),
                carved_.view(),
                result_.damage.data(),
                result_.damage.size(),
                result_.is_uncounted};
    }

private:
    EditResult result_;
    AmountList dug_{result_.dug}, built_{result_.built}, fell_{result_.fell},
        carved_{result_.carved};
};

inline const ResultLists& keep_for_this_thread(EditResult result) {
    thread_local std::optional<ResultLists> latest;
    return latest.emplace(std::move(result));
}

/// Makes a change whose result the caller may take. A wrong size is refused before the change.
template <class Change>
karst_status report_to(karst_edit_result* result, Change&& change) noexcept {
    return guarded([&] {
        if (result != nullptr) size_of(result, "the result");
        EditResult done = granted(change());
        if (result != nullptr)
            write(result, keep_for_this_thread(std::move(done)).view(), "the result");
    });
}

/// The settings that make any definition of its kind equal to this one.
class SettingList {
public:
    explicit SettingList(const FieldView& def) {
        for (const FieldView& field : def.fields()) add(field, std::string(field.field().name));
        items_ = converted(texts_, [](const auto& text) {
            return karst_setting{text.first.c_str(), text.second.c_str()};
        });
    }
    SettingList(const SettingList&) = delete;
    SettingList& operator=(const SettingList&) = delete;

    const karst_setting* data() const { return items_.data(); }
    std::size_t size() const { return items_.size(); }

private:
    void add(const FieldView& view, const std::string& path) {
        texts_.emplace_back(path, view.text());
        if (view.is_list()) {
            for (std::size_t i = 0; i < view.size(); ++i)
                add(view.item(i), path + "." + std::to_string(i));
        } else if (view.size() > 0) {
            for (const FieldView& field : view.fields())
                add(field, path + "." + std::string(field.field().name));
        }
    }

    std::vector<std::pair<std::string, std::string>> texts_;
    std::vector<karst_setting> items_;
};

}  // namespace karst::c_api
