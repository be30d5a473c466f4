project_name: Shop
statuses: ["To Do", "In Progress", "Done"]
default_status: "To Do"
