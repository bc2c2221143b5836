// Sizes later indirect dispatches, which saves a pass in between.
layout(binding = 3, std430) buffer Launches {
    uint launches[];
};

// Columns, rows or layers. Each only grows with the groups.
uint launch_size(uint groups, uint axis) {
    uint row = 1u << frame.row_bits;
    return axis == 0u ? min(groups, row) : axis == 1u ? groups + row - 1u >> frame.row_bits : 1u;
}

// For when a workgroup has taken a counter from `before` to `after`.
void grow_launch(uint which, uint before, uint after, uint each_group_takes) {
    if (THREAD >= 2u)
        return;
    uint grown = launch_size(vc_divide_up(after, each_group_takes), THREAD);
    if (grown > launch_size(vc_divide_up(before, each_group_takes), THREAD))
        atomicMax(launches[vc_launch_word(which, frame.phase == VC_EARLY_PHASE) + THREAD], grown);
}
