/* prftrace's commands, a file each. argv[0] is the command's name, and the result is the exit status. */
#ifndef CLI_TRACE_TOOL_COMMANDS_H
#define CLI_TRACE_TOOL_COMMANDS_H

typedef int Command(int argc, char **argv);

Command command_report, command_tree, command_slow, command_errors, command_sql, command_locks, command_diff,
    command_html, command_dump, command_export, command_set, command_tune;

#endif
