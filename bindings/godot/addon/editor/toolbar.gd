@tool
extends HFlowContainer
## The choice of tool, and the settings that it uses.

signal tool_changed

enum Tool {
	SELECT, DIG, BUILD, PAINT, RAISE, LOWER, SMOOTH, FLATTEN, NOISE, RAMP, AMOUNT, ERODE, SLUMP,
	TERRACE, PLANT, TILES, POUR, SPLINE, REGION, ERODE_ALL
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
	"Levels the ground to the height where the stroke began, or to one that you type.",
	"Roughens the ground.",
	"Drag from one end of a slope to the other.",
	"Adds rock in a ball. Shift removes it.",
	"Rains on the ground, which cuts gullies and leaves sediment.",
	"Moves ground downhill where it is steeper than the angle.",
	"Cuts and fills the ground into level steps.",
	"Plants one of the volume's foliage. Shift removes plants.",
	"Click to add a tile, or drag one to move it. Shift removes it.",
	"Pours water while held, to see where it runs. Shift takes it away. The scene keeps none.",
	"Click to lay the points of a road, a river or a tunnel, and drag to move one. Enter finishes.",
	"Drag over ground to copy it, and then click to paste it. Shift and drag copies other ground.",
	"Weathers the whole of the selected terrain.",
]
const AUTOMATIC := "(by slope)"
const OWN := "(the terrain's)"
## A brush's image is read for each frame of a stroke, so a larger one is scaled down.
const MAX_IMAGE_SIDE := 512

var tool: Tool = Tool.SELECT:
	set = _set_tool
var radius := number("Radius", 0.1, 200.0, 3.0, "m")
var strength := number("Strength", 0.1, 100.0, 4.0, "m/s")
var falloff := number("Falloff", 0.0, 1.0, 1.0, "")
var opacity := number("Opacity", 0.01, 1.0, 1.0, "")
var turn := number("Turn", -180.0, 180.0, 0.0, "°")
var octaves := number("Octaves", 1.0, 8.0, 1.0, "")
var wavelength := number("Wavelength", 0.1, 200.0, 2.0, "m")
var angle := number("Angle", 5.0, 85.0, 35.0, "°")
var step_height := number("Step", 0.1, 100.0, 2.0, "m")
var height := number("Height", -10000.0, 10000.0, 0.0, "m")
var has_height := CheckBox.new()
## The shape of the brushes. Null for a disc.
var image: Image

var _buttons := ButtonGroup.new()
var _forms := OptionButton.new()
var _stamp := EditorResourcePicker.new()
var _materials := OptionButton.new()
var _plants := OptionButton.new()
var _image_picker := EditorResourcePicker.new()
## For each control of [method add_settings], its tool.
var _settings: Dictionary[Control, Tool]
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
	_image_picker.base_type = "Texture2D,Image"
	_image_picker.tooltip_text = "An image as the shape of the brush."
	_image_picker.custom_minimum_size.x = _stamp.custom_minimum_size.x
	_image_picker.resource_changed.connect(set_image)
	octaves.step = 1.0
	has_height.text = "To height"
	has_height.toggled.connect(_show_settings.unbind(1))
	for control: Control in [_forms, _stamp, _materials, _plants, radius, strength, falloff]:
		add_child(control)
	for control: Control in [opacity, wavelength, octaves, angle, step_height, has_height, height]:
		add_child(control)
	add_child(_image_picker)
	add_child(turn)
	tool = Tool.SELECT


static func number(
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


## Takes controls that show only while one tool is chosen.
func add_settings(of_tool: Tool, controls: Array[Control]) -> void:
	for control in controls:
		_settings[control] = of_tool
		add_child(control)
	_show_settings()


## Takes a Texture2D, an Image or null.
func set_image(source: Resource) -> void:
	var texture := source as Texture2D
	var given := texture.get_image() if texture else source as Image
	image = null
	if given and not given.is_empty():
		image = Image.new()
		image.copy_from(given)
		image.decompress()
		var side := maxi(image.get_width(), image.get_height())
		if side > MAX_IMAGE_SIDE:
			var pixels := Vector2i(Vector2(image.get_size()) * MAX_IMAGE_SIDE / side).maxi(2)
			image.resize(pixels.x, pixels.y, Image.INTERPOLATE_LANCZOS)
	_show_settings()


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
	elif tool == Tool.SPLINE:
		materials.insert(0, OWN)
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


func choose_material(word: String) -> void:
	for i in _materials.item_count:
		if _materials.get_item_text(i) == word:
			_materials.select(i)


func chosen_plant() -> String:
	return _plants.text


func has_shape() -> bool:
	return tool in [Tool.DIG, Tool.BUILD, Tool.PAINT]


func is_brush() -> bool:
	return tool >= Tool.RAISE and tool <= Tool.TERRACE


func has_image() -> bool:
	return image != null and is_brush() and tool != Tool.RAMP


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
	if tool == Tool.SPLINE:
		choose_material(OWN)
	_show_settings()
	tool_changed.emit()


func _show_settings() -> void:
	_forms.visible = has_shape()
	_stamp.visible = has_shape() and _forms.selected == Form.STAMP
	var is_angular := has_shape() and _forms.selected in [Form.BOX, Form.STAMP]
	turn.visible = is_angular or has_image() or tool == Tool.REGION
	_materials.visible = has_shape() or tool == Tool.SPLINE
	_plants.visible = tool == Tool.PLANT
	radius.visible = has_shape() or is_brush() or tool in [Tool.PLANT, Tool.POUR]
	strength.visible = (is_brush() and tool != Tool.RAMP) or tool == Tool.POUR
	falloff.visible = is_brush()
	opacity.visible = tool == Tool.PAINT
	wavelength.visible = tool == Tool.NOISE
	octaves.visible = tool == Tool.NOISE
	angle.visible = tool == Tool.SLUMP
	step_height.visible = tool == Tool.TERRACE
	has_height.visible = tool in [Tool.FLATTEN, Tool.TERRACE]
	height.visible = has_height.visible and has_height.button_pressed
	_image_picker.visible = is_brush() and tool != Tool.RAMP
	for control in _settings:
		control.visible = _settings[control] == tool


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
