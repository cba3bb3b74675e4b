@tool
extends EditorInspectorPlugin
## Shows the first mistake in a terrain's formulas under its formula, and under that of each biome.


func _can_handle(object: Object) -> bool:
	return object is KarstTerrain or object is KarstBiome


func _parse_property(
	object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_is_wide: bool
) -> bool:
	var terrain := object as KarstTerrain
	if not terrain:
		terrain = EditorInterface.get_inspector().get_edited_object() as KarstTerrain
	if property == "formula" and terrain:
		add_property_editor(property, Mistake.new(terrain, object as KarstBiome), true)
	return false


class Mistake:
	extends Label

	var _terrain: KarstTerrain
	## Null for the terrain's own label, which shows the mistakes of its biomes too.
	var _biome: KarstBiome

	func _init(terrain: KarstTerrain, biome: KarstBiome) -> void:
		_terrain = terrain
		_biome = biome
		name = "KarstMistake"
		autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED

	func _ready() -> void:
		add_theme_color_override(&"font_color", get_theme_color(&"error_color", &"Editor"))
		get_tree().node_configuration_warning_changed.connect(_check)
		_check(_terrain)

	func _check(changed: Node) -> void:
		if not is_instance_valid(_terrain) or changed != _terrain:
			return
		var reply := _terrain.check_formulas()
		var biome: KarstBiome = reply.get("biome")
		visible = reply.has("line") and (not _biome or biome == _biome)
		if visible:
			var place := "Biome %s, line" % biome.name if biome != _biome else "Line"
			text = "%s %d, column %d: %s" % [place, reply["line"], reply["column"], reply["error"]]
