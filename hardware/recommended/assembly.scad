// The recommended build: the toy and the finger's clip on a plywood turntable, which runs on a bought
// lazy-Susan bearing. A crossed cord joins a drum on the servo to a drum under the toy.
// The axis is z, the base's top is z = 0, and the servo is drawn at the middle of its travel.
include <../turntable/dimensions.scad>
use <../turntable/stand_ins.scad>
use <clip.scad>

show = "assembled";  // or "exploded", "drive", or the name of a part

ply_mm = 9;
flange_mm = 1;         // card
susan_mm = [72, 8];    // MEASURE: the side of the bearing's square plates, and its height
susan_screws_mm = 44;  // MEASURE: from its middle to the top plate's screw holes
cord_mm = 1;
// Measured to the middle of the cord. Their ratio is the setting turntable.gear_ratio.
servo_drum_mm = 140;
table_drum_mm = 100;

$fa = 3;
$fs = 0.5;
lip_mm = 6;  // keeps the cord on a drum
servo_y_mm = (servo_drum_mm + table_drum_mm) / 2 + 3 * lip_mm;
wires_mm = 16;
leg_mm = 25;
knot_inset_mm = 14;
packer_mm = 4;  // as thick as the clip's foot, so that the toy stands level
deck_mm = [232, 160];
stop_mm = [30, 20];
tenon_mm = 50;
lead_mm = 4.5;  // the width of a servo's lead

servo_z_mm = -servo_tab_height_mm;
horn_z_mm = servo_z_mm + servo_horn_height_mm;
table_drum_z_mm = susan_mm[1] + ply_mm;
deck_z_mm = table_drum_z_mm + 3 * ply_mm;
deck_top_mm = deck_z_mm + ply_mm;
toy_z_mm = deck_top_mm + packer_mm;
ground_z_mm = -ply_mm - leg_mm;
gate_x_mm = toy_nose_mm + ply_mm + 2;
window_mm = [card_mm[1] + 20, 28];
window_up_mm = packer_mm + toy_slot_height_mm;
// Where cable ties hold the finger's lead and the terminal strip.
deck_tie_mm = [0, deck_mm.y / 2 - 10];
base_tie_mm = [-70, -25];
strip_mm = [-76, 25];
case_x_mm = servo_case_mm.x / 2 - servo_shaft_inset_mm;
legs_mm = [for (x = [-75, 75], y = [-55, servo_y_mm + 7]) [x, y]];

module tie_holes(apart_mm) {
    for (side = [-1, 1]) translate([side * apart_mm / 2, 0]) circle(d = 4);
}

module base() {
    difference() {
        translate([-90, -70]) square([180, servo_y_mm + 92]);
        circle(d = wires_mm);
        translate([susan_screws_mm, 0]) circle(d = wires_mm);  // lets a screwdriver through
        for (leg = legs_mm) translate(leg) circle(d = pilot_mm);
        translate(base_tie_mm) rotate(90) tie_holes(12);
        translate(strip_mm) rotate(90) tie_holes(48);
        translate([case_x_mm, servo_y_mm]) {
            square([servo_case_mm.x + 1, servo_case_mm.y + 1], center = true);
            translate([-servo_case_mm.x / 2, 0]) square([7, 5], center = true);  // for the lead
            for (x = [-1, 1], y = [-1, 1])
                translate([x * servo_holes_mm.x / 2, y * servo_holes_mm.y / 2]) circle(d = pilot_mm);
        }
    }
}

module disc() {
    difference() {
        circle(d = table_drum_mm + 2 * lip_mm);
        circle(d = wires_mm);
    }
}

module knot_hole(drum_mm) {
    translate([0, drum_mm / 2 - knot_inset_mm]) circle(d = 6);
}

// The cord goes in at a saw cut on the +y side.
module drum(drum_mm) {
    difference() {
        circle(d = drum_mm - cord_mm);
        knot_hole(drum_mm);
        translate([-cord_mm, drum_mm / 2 - knot_inset_mm]) square([2 * cord_mm, knot_inset_mm]);
        children();
    }
}

module horn_holes() {
    circle(d = 7);
    for (turn_deg = [0:90:270]) rotate(turn_deg) translate([horn_holes_mm / 2, 0]) circle(d = through_mm);
}

module flange() {
    difference() {
        circle(d = servo_drum_mm + 2 * lip_mm);
        knot_hole(servo_drum_mm);
        horn_holes();
    }
}

// Lifts the deck clear of the servo's drum.
module spacer() {
    difference() {
        square(76, center = true);
        circle(d = wires_mm);
    }
}

module deck() {
    difference() {
        translate([gate_x_mm + ply_mm + 8 - deck_mm.x, -deck_mm.y / 2]) square(deck_mm);
        circle(d = wires_mm);
        translate(deck_tie_mm) tie_holes(12);
        translate([gate_x_mm, -tenon_mm / 2]) square([ply_mm, tenon_mm]);
    }
}

// Carries the beam sensor. Its tenon pushes into the deck's slot.
module gate() {
    translate([-tenon_mm / 2, -ply_mm]) square([tenon_mm, ply_mm]);
    difference() {
        translate([-window_mm.x / 2 - 12, 0]) square([window_mm.x + 24, window_up_mm + window_mm.y]);
        translate([0, window_up_mm]) square(window_mm, center = true);
    }
}

// The sensor's two halves on the gate's front. The middle of the window is at the origin.
module sensor() {
    for (side = [-1, 1]) translate([sensor_mm[1] / 2, 0, side * (window_mm.y / 2 + 2 + sensor_mm[2] / 2)])
        cube([sensor_mm[1], sensor_mm[0], sensor_mm[2]], center = true);
}

module wire(points, thick_mm) {
    for (i = [1:len(points) - 1])
        hull() for (end = [points[i - 1], points[i]]) translate(end) sphere(d = thick_mm, $fn = 8);
}

// The finger's lead in three stretches. Only the middle one twists.
on_deck_mm = deck_top_mm + 1.6;
hanging_mm = ground_z_mm + 8;
upper_lead = [
    [-toy_tail_mm + 15, -33, toy_z_mm + toy_height_mm + 12], [-toy_tail_mm - 4, -33, toy_z_mm + toy_height_mm + 4],
    [-toy_tail_mm - 4, -26, toy_z_mm + 34], [-toy_tail_mm - 4, toy_width_mm / 2 + 6, toy_z_mm + 24],
    [-toy_tail_mm + 30, deck_tie_mm.y + 5, on_deck_mm], [-12, deck_tie_mm.y + 5, on_deck_mm],
    [0, deck_tie_mm.y, on_deck_mm], [0, 0, on_deck_mm],
];
twisting_lead = [[0, 0, on_deck_mm], [0, 0, hanging_mm]];
lower_lead = [[0, 0, hanging_mm], [base_tie_mm.x, base_tie_mm.y, -ply_mm - 2], [-140, -30, -10]];

// The shaft is at the origin. Its horn and the screw heads on the drum are `horn`.
module servo_case() {
    translate([case_x_mm, 0, 0]) {
        linear_extrude(servo_case_mm.z) square([servo_case_mm.x, servo_case_mm.y], true);
        translate([0, 0, servo_tab_height_mm])
            linear_extrude(3) square([servo_holes_mm.x + 5, servo_case_mm.y], true);
    }
}

module horn() {
    translate([0, 0, -2.5]) cylinder(d = horn_holes_mm + 7, h = 2.5);
    translate([0, 0, ply_mm + 2 * flange_mm]) cylinder(d = servo_drum_mm - knot_inset_mm, h = 4);
}

// Only for the picture.
module cord() {
    cross_deg = acos((servo_drum_mm + table_drum_mm) / 2 / servo_y_mm);
    linear_extrude(2) for (side = [-1, 1]) {
        out = [side * sin(cross_deg), cos(cross_deg)];
        ends = [out * table_drum_mm / 2, [0, servo_y_mm] - out * servo_drum_mm / 2];
        hull() for (end = ends) translate(end) circle(d = 2);
    }
    for (ring = [[0, table_drum_mm], [servo_y_mm, servo_drum_mm]]) translate([0, ring[0], 1])
        rotate_extrude() translate([ring[1] / 2, 0]) square(2, center = true);
}

module switch_lead() {
    z_mm = ground_z_mm + 2;
    wire([[strip_mm.x - 10, strip_mm.y + 12, 5], [-105, 55, 2], [-130, 80, z_mm], [-240, 110, z_mm], [-275, 120, z_mm]], 3);
}

module part(name) {
    if (name == "base") linear_extrude(ply_mm) base();
    else if (name == "lower_disc" || name == "upper_disc") linear_extrude(ply_mm) disc();
    else if (name == "table_drum") linear_extrude(ply_mm) drum(table_drum_mm) circle(d = wires_mm);
    else if (name == "servo_drum") linear_extrude(ply_mm) drum(servo_drum_mm) horn_holes();
    else if (name == "lower_flange" || name == "upper_flange") linear_extrude(flange_mm) flange();
    else if (name == "spacer") linear_extrude(ply_mm) spacer();
    else if (name == "packer") linear_extrude(packer_mm) square([40, 100], center = true);
    else if (name == "stop") linear_extrude(ply_mm) translate([-stop_mm.x / 2, 0]) square(stop_mm);
    else if (name == "other_stops") for (pose = other_stops) translate(pose[0]) rotate(pose[1]) part("stop");
    else if (name == "deck") linear_extrude(ply_mm) deck();
    else if (name == "gate") linear_extrude(ply_mm) gate();
    else if (name == "bearing") linear_extrude(susan_mm[1]) difference() {
        square(susan_mm[0], center = true);
        circle(d = 30);
    }
    else if (name == "servo") servo_case();
    else if (name == "horn") horn();
    else if (name == "legs") for (leg = legs_mm) translate(leg) cylinder(d = 25, h = leg_mm);
    else if (name == "lead") wire(upper_lead, 3);
    else if (name == "twisting_lead") translate(twisting_lead[1]) cylinder(d = lead_mm, h = deck_top_mm - hanging_mm);
    else if (name == "sensor") sensor();
    else if (name == "strip") linear_extrude(14) square([17, 40], center = true);
    else if (name == "pi") {
        linear_extrude(5) square([30, 65], center = true);
        translate([11, 0, 0]) linear_extrude(30) square([5, 51], center = true);  // with its jumper leads
    }
    else if (name == "switch") linear_extrude(18) square([24, 50], center = true);
    else if (name == "toy") toy();
    else if (name == "card_path") card_path();
    else assert(false, str("No part is called ", name));
}

// Name, what carries it, position and rotation.
flat = [0, 0, 0];
facing_table = [0, 0, 180];
across = [90, 0, 90];
other_stops = concat(
    [[[-toy_tail_mm - ply_mm, 15, toy_z_mm], across]],
    [for (x = [-55, 55], y = [-toy_width_mm / 2, toy_width_mm / 2 + ply_mm]) [[x, y, deck_top_mm], [90, 0, 0]]]
);
made = [
    ["base", "fixed", [0, 0, -ply_mm], flat],
    ["lower_disc", "table", [0, 0, susan_mm[1]], flat],
    ["table_drum", "table", [0, 0, table_drum_z_mm], flat],
    ["upper_disc", "table", [0, 0, table_drum_z_mm + ply_mm], flat],
    ["spacer", "table", [0, 0, deck_z_mm - ply_mm], flat],
    ["deck", "table", [0, 0, deck_z_mm], flat],
    ["packer", "table", [toy_nose_mm - 30, 0, deck_top_mm], flat],
    ["stop", "table", [toy_nose_mm, 0, deck_top_mm], across],
    ["gate", "table", [gate_x_mm, 0, deck_top_mm], across],
    ["lower_flange", "servo", [0, servo_y_mm, horn_z_mm], facing_table],
    ["servo_drum", "servo", [0, servo_y_mm, horn_z_mm + flange_mm], facing_table],
    ["upper_flange", "servo", [0, servo_y_mm, horn_z_mm + flange_mm + ply_mm], facing_table],
];
stand_ins = [
    ["bearing", "table", [0, 0, 0], flat],
    ["servo", "fixed", [0, servo_y_mm, servo_z_mm], flat],
    ["horn", "servo", [0, servo_y_mm, horn_z_mm], flat],
    ["legs", "fixed", [0, 0, ground_z_mm], flat],
    ["strip", "fixed", [strip_mm.x, strip_mm.y, 0], flat],
    ["pi", "fixed", [-155, -30, ground_z_mm], flat],
    ["switch", "fixed", [-275, 120, ground_z_mm], [0, 0, 75]],
    ["lead", "table", [0, 0, 0], flat],
    ["twisting_lead", "fixed", [0, 0, 0], flat],
    ["other_stops", "table", [0, 0, 0], flat],
    ["sensor", "table", [gate_x_mm + ply_mm, 0, deck_top_mm + window_up_mm], flat],
    ["toy", "table", [0, 0, toy_z_mm], flat],
    ["card_path", "table", [toy_nose_mm, 0, toy_z_mm + toy_slot_height_mm], flat],
];

// The clip's position and rotation at the toy's back, and at each of its sides.
clip_poses = [
    [[-toy_tail_mm, 0, toy_z_mm], 180],
    [[-toy_tail_mm / 2, toy_width_mm / 2, toy_z_mm], 90],
    [[-toy_tail_mm / 2, -toy_width_mm / 2, toy_z_mm], -90],
];

// Name, colour, and its layer in the exploded view. The view of the drive stops at layer 3.
looks = [
    ["base", "BurlyWood", 0], ["legs", "DimGray", 0], ["servo", "DimGray", 0], ["strip", "White", 0],
    ["bearing", "Silver", 1], ["lower_disc", "Khaki", 2], ["table_drum", "Tomato", 3],
    ["lower_flange", "LightSteelBlue", 2], ["servo_drum", "Orange", 3],
    ["upper_flange", "LightSteelBlue", 4], ["upper_disc", "Khaki", 4], ["spacer", "Peru", 5],
    ["deck", "BurlyWood", 7], ["packer", "LightSteelBlue", 7], ["stop", "Sienna", 7],
    ["other_stops", "Sienna", 7], ["gate", "MediumPurple", 8], ["sensor", "Black", 8],
];
only_assembled = [
    ["toy", "IndianRed", 0], ["pi", "ForestGreen", 0], ["switch", "Red", 0], ["lead", "DarkOrange", 0],
];
// Name, words, the point on the part, and where the words go.
exploded_labels = [
    ["base", "base", [-30, -70, 5], [-30, 0]], ["bearing", "bearing", [0, -36, 4], [-80, 0]],
    ["lower_disc", "disc", [0, -56, 5], [-60, 0]], ["table_drum", "table drum", [0, -49, 5], [-45, 0]],
    ["upper_disc", "disc", [0, -56, 5], [-60, 0]], ["spacer", "spacer", [0, -38, 5], [-78, 0]],
    ["deck", "deck", [0, -80, 5], [-45, 0]], ["packer", "packer", [10, -40, 4], [-95, -38]],
    ["other_stops", "stop", [-55, -64, deck_top_mm + 15], [-30, 0]],
    ["gate", "gate, with the beam", [5, 48, 66], [25, 30]],
    ["servo", "servo", [0, 10, 38], [85, 15]], ["lower_flange", "flange", [0, 76, 0], [20, 0]],
    ["servo_drum", "servo drum", [0, 69, 5], [20, 0]], ["upper_flange", "flange", [0, 76, 0], [20, 0]],
];
camera_deg = show == "exploded" ? [70, 0, 68] : [68, 0, 205];  // as in the Makefile
layer_mm = show == "exploded" ? 38 : 0;

module draw(looks) {
    for (look = looks, pose = concat(made, stand_ins)) if (look[0] == pose[0])
        color(look[1]) translate(pose[2] + [0, 0, look[2] * layer_mm]) rotate(pose[3]) render() part(pose[0]);
}

// Words in front of everything, with a line to the point that they name.
module label(words, point, offset_mm) {
    color("Black") translate(point) rotate(camera_deg) translate([0, 0, 300]) {
        wire([[0, 0, 0], [offset_mm.x, offset_mm.y, 0]], 1);
        translate(offset_mm + [4 * sign(offset_mm.x), -4]) linear_extrude(0.1)
            text(words, size = 9, halign = offset_mm.x < 0 ? "right" : "left");
    }
}

module draw_clip(layer) {
    translate(clip_poses[0][0] + [0, 0, layer * layer_mm]) rotate(clip_poses[0][1]) clip(45, toy_height_mm);
}

if (show == "assembled") {
    draw(concat(looks, only_assembled));
    draw_clip(0);
    color("DarkOrange") wire(lower_lead, 3);
    color("Black") switch_lead();
    label("finger", [-toy_tail_mm + 35, 0, toy_z_mm + toy_height_mm + 16], [-45, 18]);
    label("toy", [40, 0, toy_z_mm + 84], [-10, 45]);
    label("beam sensor", [gate_x_mm + 14, 0, deck_top_mm + window_up_mm + 24], [-15, 40]);
    label("finger's lead", [-toy_tail_mm - 4, 30, toy_z_mm + 28], [85, 15]);
    label("terminal strip", [strip_mm.x, strip_mm.y + 10, 14], [90, 32]);
    label("Pi", [-160, -20, ground_z_mm + 5], [35, 0]);
    label("switch", [-275, 120, ground_z_mm + 18], [-20, -35]);
    label("servo drum", [50, servo_y_mm + 40, horn_z_mm + 11], [-40, -35]);
} else if (show == "exploded") {
    draw(looks);
    draw_clip(7);
    for (look = looks, pose = concat(made, stand_ins), words = exploded_labels)
        if (look[0] == pose[0] && words[0] == pose[0])
            label(words[1], pose[2] + words[2] + [0, 0, look[2] * layer_mm], words[3]);
} else if (show == "drive") {
    draw([for (look = looks) if (look[2] <= 3) look]);
    color("Black") translate([0, 0, table_drum_z_mm + ply_mm / 2]) cord();
} else {
    part(show);
}

// The checks read this line.
echo(facts = [made, stand_ins, servo_turns_anticlockwise, [
    ["cord_mm", cord_mm], ["susan_screws_mm", susan_screws_mm], ["clip_poses", clip_poses],
    ["lead_mm", lead_mm], ["lead_path_mm", concat(upper_lead, twisting_lead, lower_lead)],
]]);
