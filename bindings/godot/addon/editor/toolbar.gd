@tool
extends HFlowContainer
## The choice of tool, and the settings that it uses.

enum Tool {
	SELECT, DIG, BUILD, PAINT, RAISE, LOWER, SMOOTH, FLATTEN, NOISE, RAMP, AMOUNT, PLANT, TILES,
	POUR
}
enum Form { SPHERE, BOX, CYLINDER, CAPSULE, STAMP }

const TIPS: Array[String] = [
	"Selects and moves nodes as usual.",
	"Digs the shape. Shift builds.",
	"Builds the shape. Shift digs.",
	"Paints the material. Shift restores the original.",
	"Lifts the ground while held. Shift lowers it.",
	"Sinks the ground while held. Shift raises it.",
	"Evens out bumps.",
	"Levels the ground to the height where the stroke began.",
	"Roughens the ground.",
	"Drag from one end of a slope to the other.",
	"Adds rock in a ball. Shift removes it.",
	"Plants one of the volume's foliage. Shift removes plants.",
	"Click to add a tile, or drag one to move it. Shift removes it.",
	"Pours water while held, to see where it runs. Shift takes it away. The scene keeps none.",
]
const AUTOMATIC := "(by slope)"

var tool: Tool = Tool.SELECT:
	set = _set_tool
var radius := _number("Radius", 0.1, 200.0, 3.0, "m")
var strength := _number("Strength", 0.1, 100.0, 4.0, "m/s")
var falloff := _number("Falloff", 0.0, 1.0, 1.0, "")
var opacity := _number("Opacity", 0.01, 1.0, 1.0, "")
var turn := _number("Turn", -180.0, 180.0, 0.0, "°")

var _buttons := ButtonGroup.new()
var _forms := OptionButton.new()
var _stamp := EditorResourcePicker.new()
var _materials := OptionButton.new()
var _plants := OptionButton.new()
var _selected: Node


func _init() -> void:
	name = "KarstToolbar"
	for word: String in Tool:
		var button := Button.new()
		button.name = word.capitalize()
		button.text = word.capitalize()
		button.tooltip_text = TIPS[Tool[word]]
		button.theme_type_variation = &"FlatButton"
		button.toggle_mode = true
		button.button_group = _buttons
		button.pressed.connect(_set_tool.bind(Tool[word]))
		add_child(button)
	for word: String in Form:
		_forms.add_item(word.capitalize())
	_forms.item_selected.connect(_show_settings.unbind(1))
	_stamp.base_type = "Mesh"
	_stamp.custom_minimum_size.x = 140 * EditorInterface.get_editor_scale()
	for control: Control in [_forms, _stamp, _materials, _plants]:
		add_child(control)
	for control: Control in [radius, strength, falloff, opacity, turn]:
		add_child(control)
	tool = Tool.SELECT


## Lists the materials and the plants of a volume, or of all that are in a world.
func show_choices_of(node: Node) -> void:
	_selected = node
	var materials := PackedStringArray()
	var plants := PackedStringArray()
	for volume: KarstVolume in _volumes_in(node):
		materials.append_array(volume.get_material_names())
		for foliage: KarstFoliage in volume.foliage:
			if foliage:
				plants.append(foliage.name)
	if tool == Tool.PAINT:
		materials.append(AUTOMATIC)
	_fill(_materials, materials)
	_fill(_plants, plants)


## Whether the key is one of its own.
func take_key(key: Key) -> bool:
	match key:
		KEY_BRACKETLEFT:
			radius.value /= 1.25
		KEY_BRACKETRIGHT:
			radius.value *= 1.25
		KEY_ESCAPE:
			tool = Tool.SELECT
		_:
			return false
	return true


func chosen_material() -> String:
	return _materials.text


func chosen_plant() -> String:
	return _plants.text


func has_shape() -> bool:
	return tool in [Tool.DIG, Tool.BUILD, Tool.PAINT]


## A Shape3D or a Mesh, for [method shape_transform]. Null if no stamp has been chosen.
func shape() -> Resource:
	match _forms.selected:
		Form.SPHERE:
			return SphereShape3D.new()
		Form.BOX:
			return BoxShape3D.new()
		Form.CYLINDER:
			var cylinder := CylinderShape3D.new()
			cylinder.height = 1.0
			return cylinder
		Form.CAPSULE:
			return CapsuleShape3D.new()
	return _stamp.edited_resource


## Centres the shape on a point, with a width of twice the radius.
func shape_transform(point: Vector3) -> Transform3D:
	var mesh := shape() as Mesh
	var bounds := mesh.get_aabb() if mesh else AABB(Vector3.ONE / -2.0, Vector3.ONE)
	var stretch := 2.0 * radius.value / maxf(bounds.get_longest_axis_size(), 0.001)
	var axes := Basis(Vector3.UP, deg_to_rad(turn.value)) * stretch
	return Transform3D(axes, point - axes * bounds.get_center())


func _set_tool(chosen: Tool) -> void:
	tool = chosen
	(get_child(tool) as Button).button_pressed = true
	if is_instance_valid(_selected):
		show_choices_of(_selected)
	_show_settings()


func _show_settings() -> void:
	var is_brush := tool >= Tool.RAISE and tool <= Tool.AMOUNT
	_forms.visible = has_shape()
	_stamp.visible = has_shape() and _forms.selected == Form.STAMP
	turn.visible = has_shape() and _forms.selected in [Form.BOX, Form.STAMP]
	_materials.visible = has_shape()
	_plants.visible = tool == Tool.PLANT
	radius.visible = tool not in [Tool.SELECT, Tool.TILES]
	strength.visible = (is_brush and tool != Tool.RAMP) or tool == Tool.POUR
	falloff.visible = is_brush
	opacity.visible = tool == Tool.PAINT


static func _volumes_in(node: Node) -> Array[Node]:
	var volumes := node.find_children("*", "KarstVolume", true, false)
	if node is KarstVolume:
		volumes.push_front(node)
	return volumes


## Keeps the choice, if that is still there.
static func _fill(menu: OptionButton, words: PackedStringArray) -> void:
	var chosen := menu.text
	menu.clear()
	for i in words.size():
		if words.find(words[i]) == i:
			menu.add_item(words[i])
			if words[i] == chosen:
				menu.select(menu.item_count - 1)


static func _number(
	label: String, least: float, most: float, value: float, suffix: String
) -> EditorSpinSlider:
	var slider := EditorSpinSlider.new()
	slider.label = label
	slider.min_value = least
	slider.max_value = most
	slider.step = 0.01
	slider.exp_edit = most >= 100.0 and least > 0.0
	slider.value = value
	slider.suffix = suffix
	slider.custom_minimum_size.x = 150 * EditorInterface.get_editor_scale()
	return slider
