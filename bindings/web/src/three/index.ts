export { Daylight, type DaylightOptions } from "./daylight.js";
export type { PlantModel } from "./plant_models.js";
export { WorldGroup, type WorldGroupOptions } from "./world_group.js";
