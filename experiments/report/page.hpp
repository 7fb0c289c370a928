#pragma once

#include <filesystem>
#include <functional>

#include "experiments/settings/table.hpp"
#include "experiments/system/json.hpp"

namespace experiments {

/// The bundled page with `data` inside it. page/src/main.ts names the shapes that it can have.
std::string page_with(Json data);

void write_page(const std::filesystem::path& file, Json data);

/// See page/src/settings.ts.
Json setting_for_page(const Setting& setting);
Json settings_for_page();

/// The data of the page about the results in a folder. `amend` may add to each record, in order.
Json sweep_page(
    const std::filesystem::path& folder, const std::function<void(Json&)>& amend = [](Json&) {});

/// Writes that page as the folder's report.html.
void write_sweep_report(const std::filesystem::path& folder);

}  // namespace experiments
