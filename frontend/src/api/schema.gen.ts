// Written by `npm run generate` from the server's OpenAPI document. Do not edit.

export interface paths {
    "/api/v1/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Health
         * @description Open to all. It answers 503 while the database is away.
         */
        get: operations["get_health"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/limits": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Limits */
        get: operations["get_limits"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schema/experiment": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Experiment Schema */
        get: operations["get_experiment_schema"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/traces": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Traces */
        get: operations["list_traces"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/trace/overview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Overview
         * @description At least about half of `points` buckets, and never more; or the samples themselves, if they are that few.
         */
        get: operations["get_overview"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/trace/integral": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Integral
         * @description A regular sample holds for one period, and events are joined by lines. Nothing is assumed of a gap.
         */
        get: operations["get_integral"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/trace/quantiles": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Quantiles
         * @description Of the whole trace, by nearest rank, within 0.05% of the true value.
         */
        get: operations["get_quantiles"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/trace/bins": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Bins
         * @description Of a histogram trace.
         */
        get: operations["get_bins"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/trace/chunks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Chunks
         * @description The compressed chunks that touch the span, each after its length as a uint32, as the SDK reads them.
         */
        get: operations["get_chunks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/trace/samples": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Samples
         * @description Plain samples, little-endian: an int64 of nanoseconds from the run's start, then a code of the trace's type.
         *
         *     A missing float is not finite, and a missing integer is left out.
         */
        get: operations["get_samples"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/regions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Regions */
        get: operations["list_regions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/trace/tail": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Tail
         * @description The level that the trace exceeds once in a return period, by extreme value theory.
         */
        get: operations["get_tail"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recordings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start Recording
         * @description An experiment of one run. Each call renews its lease; one that is left for `lease` seconds is broken.
         */
        post: operations["start_recording"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recordings/{attempt_id}/reports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send Reports
         * @description A batch of reports with compressed chunks, as the SDK sends it. It is durable when this answers.
         */
        post: operations["send_reports"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recordings/{attempt_id}/traces": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Open Trace */
        post: operations["open_trace"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recordings/{attempt_id}/samples": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Append Samples
         * @description Up to 262,144 plain samples, little-endian and of the trace's type. They are durable when this answers.
         *
         *     `sequence` counts the trace's calls from 0, so that one which is sent again counts once. For a regular trace,
         *     `first` is the number of the first sample. An event is an int64 of nanoseconds from the run's start, then its value.
         */
        post: operations["append_samples"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recordings/{attempt_id}/finish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Finish Recording */
        post: operations["finish_recording"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/imports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Import File
         * @description The body is the file, gzipped or not. Hanging up before the file has been read drops the import.
         */
        post: operations["import_file"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/imports/{import_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Import
         * @description Its results, or 422 with why its file was refused, or 202 while the lab is still at it.
         */
        get: operations["get_import"];
        put?: never;
        post?: never;
        /**
         * Discard Import
         * @description One that is not committed.
         */
        delete: operations["discard_import"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/imports/staged": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Begin Import
         * @description Nothing of it shows before its commit.
         */
        post: operations["begin_import"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/imports/{import_id}/reports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stage Reports
         * @description A batch of traces and compressed chunks, as the SDK sends it. It renews the lease.
         */
        post: operations["stage_reports"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/imports/{import_id}/commit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Commit Import
         * @description Make the experiment. Calling it again changes nothing.
         */
        post: operations["commit_import"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Run */
        get: operations["get_run"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Cancel Run */
        post: operations["cancel_run"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Log
         * @description Bytes of the log. `X-Log-Complete: true` says that nothing follows them, and that the run is over.
         *
         *     Each role has a log of its own, and the first role's is the default. So has each try: `X-Log-Attempt` says whose
         *     this is, and `attempt` asks for an earlier one.
         */
        get: operations["get_log"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/artifacts/{path}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Download Artifact */
        get: operations["download_artifact"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Experiments
         * @description Newest first.
         */
        get: operations["list_experiments"];
        put?: never;
        /**
         * Submit Experiment
         * @description With `runs=false`, the answer lists no runs, which for a large sweep saves most of the time.
         */
        post: operations["submit_experiment"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Results
         * @description With `runs=false`, the answer has the state and the checks, and lists no runs.
         */
        get: operations["get_results"];
        put?: never;
        post?: never;
        /** Delete Experiment */
        delete: operations["delete_experiment"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/latest": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Latest Runs
         * @description A few of the runs that have had a board: those that still run, then the last to finish.
         */
        get: operations["list_latest_runs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/progress": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Progress
         * @description With `wait`, it answers when the version is past `after` or the experiment is over.
         */
        get: operations["get_progress"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/definition": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Definition
         * @description The experiment as it was submitted, with its defaults filled in. A recording has none.
         */
        get: operations["get_definition"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Cancel Experiment */
        post: operations["cancel_experiment"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/summary": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Summary
         * @description Medians, means, spreads and outliers of the runs that have passed so far.
         */
        get: operations["get_summary"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/comparison": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Comparison
         * @description Each point that matches `of`, over the point that differs from it in `over` or in being the baseline's.
         */
        get: operations["get_comparison"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get History
         * @description A metric's median at each point of the grid, in the experiments of one name that are over, with its changes.
         */
        get: operations["get_history"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/rerun": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Rerun Experiment
         * @description A new experiment of the caller's, with the same files, inputs, builds, order and seed.
         */
        post: operations["rerun_experiment"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/differences": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Differences
         * @description The conditions in which a rerun's runs differ from its original's, or any experiment's from `against`.
         */
        get: operations["get_differences"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/crates": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Upload Crate
         * @description The body is a zip that a lab exported as `crate`. The answer is 200 if this lab has the experiment already.
         */
        post: operations["upload_crate"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/export-formats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Export Formats */
        get: operations["list_export_formats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Export Experiment
         * @description The experiment as a file; by default its runs as CSV. `X-Format` names the format.
         */
        get: operations["export_experiment"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Export Run
         * @description The run as a file; by default its main trace as CSV. `X-Format` names the format.
         */
        get: operations["export_run"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/plots": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Plots
         * @description Those of the experiment's file or, if it has none, the lab's choice for the runs that have passed so far.
         */
        get: operations["list_plots"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/plots/{number}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Plot */
        get: operations["get_plot"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/plots/{number}/{form}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Picture */
        get: operations["get_picture"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/queue": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Queue
         * @description One entry for each lane in which runs wait, oldest first.
         */
        get: operations["list_queue"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/queue": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Experiment Queue
         * @description Why the experiment's runs wait. It is empty if none does.
         */
        get: operations["list_experiment_queue"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/builtins": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Builtins */
        get: operations["list_builtins"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/drafts/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Check Draft */
        post: operations["check_draft"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/drafts/submit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Submit Draft */
        post: operations["submit_draft"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/builds": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Builds
         * @description Of its built-in workload: one for each architecture of the boards that could take its runs.
         */
        get: operations["list_builds"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/builds/{build_id}/log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Build Log
         * @description Bytes of the log. `X-Log-Complete: true` says that nothing follows them, and that the build is over.
         */
        get: operations["get_build_log"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/boards": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Boards */
        get: operations["list_boards"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/agents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List Agents */
        get: operations["list_agents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/boards/{name}/mode": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Set Board Mode
         * @description Opening also ends a quarantine. A board that failed its check opens only once it has passed one.
         */
        put: operations["set_board_mode"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/agents/{name}/mode": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Set Agent Mode
         * @description For all its boards, and for those that it brings later.
         */
        put: operations["set_agent_mode"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/boards/{name}/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Check Board
         * @description The check starts as soon as it disturbs nothing, in any mode.
         */
        post: operations["check_board"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/boards/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Forget Board
         * @description Of an agent that is offline. Its reservations end, and its results stay.
         */
        delete: operations["forget_board"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/agents/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Forget Agent
         * @description One that is offline, with its boards and its tokens. Their results stay.
         */
        delete: operations["forget_agent"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/reservations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Reservations
         * @description The calendar, in the order of the starts.
         */
        get: operations["list_reservations"];
        put?: never;
        /**
         * Reserve
         * @description While it lasts the board takes only its holder's runs, and gives its holder a console.
         */
        post: operations["reserve"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/reservations/{reservation_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Reservation */
        get: operations["get_reservation"];
        put?: never;
        post?: never;
        /** Release Reservation */
        delete: operations["release_reservation"];
        options?: never;
        head?: never;
        /**
         * Move Reservation End
         * @description Extend it, within the quota and up to the board's next one, or shorten it.
         */
        patch: operations["move_reservation_end"];
        trace?: never;
    };
    "/api/v1/boards/{name}/power-cycle": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Power Cycle
         * @description For the board's holder. It answers once the power is back. A serial console stays open meanwhile.
         */
        post: operations["power_cycle"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/files": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Upload File
         * @description The body is the file's content. One that no experiment uses is deleted after a day.
         */
        post: operations["upload_file"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/files/missing": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Missing Files
         * @description Which of these have to be uploaded.
         */
        post: operations["missing_files"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/files/{sha256}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Download File */
        get: operations["download_file"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Users
         * @description By name.
         */
        get: operations["list_users"];
        put?: never;
        /**
         * Create User
         * @description The lab sends no mail: pass the link on.
         */
        post: operations["create_user"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users/{name}/invitation": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Invite User
         * @description Also for a user who has lost their password, or moves to the OpenID provider.
         */
        post: operations["invite_user"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Change User
         * @description It holds at once. Disabling a user revokes their tokens and sessions, and keeps their results.
         *
         *     A viewer or a disabled user loses their reservations, and their unfinished experiments are cancelled.
         */
        patch: operations["change_user"];
        trace?: never;
    };
    "/api/v1/session/ways": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Ways
         * @description Open to all. Passwords, links and tokens always work.
         */
        get: operations["get_ways"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Session */
        get: operations["get_session"];
        put?: never;
        /** Sign In */
        post: operations["sign_in"];
        /** Sign Out */
        delete: operations["sign_out"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/session/password": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Sign In With Password */
        post: operations["sign_in_with_password"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/session/token": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Log In
         * @description Trades a password for an API token, as `boardyard login` does.
         */
        post: operations["log_in"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/session/invitation": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Accept Invitation
         * @description Sets the invited user's password, ends their other sessions, and signs them in.
         */
        post: operations["accept_invitation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/signin-links": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Create Sign In Link
         * @description It works once, within a day. Its token is in the fragment, which reaches no log and no link preview.
         */
        post: operations["create_sign_in_link"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/password": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Set Password
         * @description The caller's own. Their other browsers are signed out; their API tokens stay.
         */
        put: operations["set_password"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/session/oidc": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Begin Sign On
         * @description The provider's page, to which the browser should go.
         */
        post: operations["begin_sign_on"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/session/oidc/callback": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Finish Sign On
         * @description Where the provider sends the browser back to. It goes on to the dashboard, or to the sign-in page.
         */
        get: operations["finish_sign_on"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Tokens
         * @description Those that still work, oldest first: the caller's own, or for an admin everyone's.
         */
        get: operations["list_tokens"];
        put?: never;
        /**
         * Create Token
         * @description An API token is the caller's, and no stronger or longer-lived than the token that asks for it.
         */
        post: operations["create_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens/{token_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Revoke Token */
        delete: operations["revoke_token"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/agents/enrol": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Enrol Agent
         * @description Trades a one-time enrolment token for the agent's own. An earlier token of that agent stops working.
         */
        post: operations["enrol_agent"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Audit
         * @description Newest first.
         */
        get: operations["list_audit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/experiments/{experiment_id}/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Runs
         * @description In the order of the results.
         */
        get: operations["list_runs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Schedules
         * @description Oldest first.
         */
        get: operations["list_schedules"];
        put?: never;
        /**
         * Create Schedule
         * @description The body is the experiment, as for a submission. Its files are kept for as long as the schedule is.
         */
        post: operations["create_schedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedules/{schedule_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get Schedule */
        get: operations["get_schedule"];
        put?: never;
        post?: never;
        /**
         * Delete Schedule
         * @description The experiments that it submitted stay.
         */
        delete: operations["delete_schedule"];
        options?: never;
        head?: never;
        /**
         * Change Schedule
         * @description Turns that fell into a pause are not made up for.
         */
        patch: operations["change_schedule"];
        trace?: never;
    };
    "/api/v1/webhooks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Webhooks
         * @description The caller's own, since a URL may hold a secret. An admin sees all.
         */
        get: operations["list_webhooks"];
        put?: never;
        /**
         * Create Webhook
         * @description It gets the events from now on. Its address is checked now, and again at each delivery.
         */
        post: operations["create_webhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/webhooks/{webhook_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Delete Webhook
         * @description With its log, and what it had still to get.
         */
        delete: operations["delete_webhook"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/webhooks/{webhook_id}/ping": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Ping Webhook
         * @description Sends a `webhook.ping` to this one alone.
         */
        post: operations["ping_webhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/webhooks/{webhook_id}/deliveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Deliveries
         * @description Newest first.
         */
        get: operations["list_deliveries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/webhooks/{webhook_id}/deliveries/{delivery_id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Retry Delivery
         * @description Sends it again now, whatever became of it.
         */
        post: operations["retry_delivery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/events/stream": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Stream Events
         * @description The events after `Last-Event-ID`, or else after `after`, or else from now on.
         *
         *     It ends after `wait` seconds, or when the caller's rights change. Ask again with the last id.
         */
        get: operations["stream_events"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Metrics
         * @description In Prometheus's text format. A viewer's token will do.
         */
        get: operations["get_metrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** Event */
        Event: {
            /**
             * Id
             * @description Its place in the stream. They count from 1, without gaps.
             */
            id: number;
            /** Type */
            type: string;
            /**
             * Timestamp
             * Format: date-time
             */
            timestamp: string;
            /**
             * Subject
             * @description The id or the name of what it is about.
             */
            subject: string;
            /** Data */
            data: {
                [key: string]: unknown;
            };
        };
        /**
         * Architecture
         * @enum {string}
         */
        Architecture: "x86-64" | "aarch64" | "armv7" | "cortex-m";
        /**
         * ArchitectureFile
         * @description A file that the lab holds, and that only boards of one architecture get.
         */
        ArchitectureFile: {
            /** Path */
            path: string;
            /** Sha256 */
            sha256: string;
            /** Size */
            size: number;
            /**
             * Executable
             * @default false
             */
            executable: boolean;
            architecture: components["schemas"]["Architecture"];
        };
        /**
         * Board
         * @description Which boards may take the runs.
         */
        Board: {
            /**
             * Tags
             * @description A board must have all of these tags. Without any, every board will do.
             * @default []
             */
            tags: (string | number | boolean)[];
            /**
             * Snapshot
             * @description Each run starts from the board's snapshot of this name. QEMU boards have snapshots.
             * @default null
             */
            snapshot: (string | number | boolean) | null;
            /**
             * Save Snapshot
             * @description After a run that passes, the board is saved under this name.
             * @default null
             */
            save_snapshot: (string | number | boolean) | null;
        };
        /**
         * ByArchitecture
         * @description A file or folder that differs by the board's processor. Only boards of these architectures take the runs.
         */
        ByArchitecture: {
            /**
             * X86-64
             * @default null
             */
            "x86-64": (string | number | boolean) | null;
            /**
             * Aarch64
             * @default null
             */
            aarch64: (string | number | boolean) | null;
            /**
             * Armv7
             * @default null
             */
            armv7: (string | number | boolean) | null;
            /**
             * Cortex-M
             * @default null
             */
            "cortex-m": (string | number | boolean) | null;
            /**
             * As
             * @description What it is called on the board.
             */
            as: string | number | boolean;
        };
        /**
         * Check
         * @description Bounds on a metric's median at points of the grid, or on the ratio of two medians.
         */
        Check: {
            /**
             * Name
             * @description What results call it.
             */
            name: string | number | boolean;
            /**
             * Metric
             * @description Such as energy, compress.duration or latency.p99.
             */
            metric: string | number | boolean;
            /**
             * Per
             * @description Another metric of the same run, by which this one is divided.
             * @default null
             */
            per: (string | number | boolean) | null;
            /**
             * Of
             * @description The points that must pass, such as {level: 1}. Without it, all must.
             * @default {}
             */
            of: {
                board?: (string | number | boolean | null) | {
                    /**
                     * Tags
                     * @description A board must have all of these tags. Without any, every board will do.
                     * @default []
                     */
                    tags: (string | number | boolean)[];
                    /**
                     * Snapshot
                     * @description Each run starts from the board's snapshot of this name. QEMU boards have snapshots.
                     * @default null
                     */
                    snapshot: (string | number | boolean) | null;
                    /**
                     * Save Snapshot
                     * @description After a run that passes, the board is saved under this name.
                     * @default null
                     */
                    save_snapshot: (string | number | boolean) | null;
                } | ((string | number | boolean | null) | {
                    /**
                     * Tags
                     * @description A board must have all of these tags. Without any, every board will do.
                     * @default []
                     */
                    tags: (string | number | boolean)[];
                    /**
                     * Snapshot
                     * @description Each run starts from the board's snapshot of this name. QEMU boards have snapshots.
                     * @default null
                     */
                    snapshot: (string | number | boolean) | null;
                    /**
                     * Save Snapshot
                     * @description After a run that passes, the board is saved under this name.
                     * @default null
                     */
                    save_snapshot: (string | number | boolean) | null;
                })[];
            } & {
                [key: string]: (string | number | boolean | null) | (string | number | boolean | null)[];
            };
            /**
             * Over
             * @description Makes it a ratio: each point is divided by the one that has these values in place of its own.
             * @default {}
             */
            over: {
                board?: (string | number | boolean | null) | {
                    /**
                     * Tags
                     * @description A board must have all of these tags. Without any, every board will do.
                     * @default []
                     */
                    tags: (string | number | boolean)[];
                    /**
                     * Snapshot
                     * @description Each run starts from the board's snapshot of this name. QEMU boards have snapshots.
                     * @default null
                     */
                    snapshot: (string | number | boolean) | null;
                    /**
                     * Save Snapshot
                     * @description After a run that passes, the board is saved under this name.
                     * @default null
                     */
                    save_snapshot: (string | number | boolean) | null;
                } | ((string | number | boolean | null) | {
                    /**
                     * Tags
                     * @description A board must have all of these tags. Without any, every board will do.
                     * @default []
                     */
                    tags: (string | number | boolean)[];
                    /**
                     * Snapshot
                     * @description Each run starts from the board's snapshot of this name. QEMU boards have snapshots.
                     * @default null
                     */
                    snapshot: (string | number | boolean) | null;
                    /**
                     * Save Snapshot
                     * @description After a run that passes, the board is saved under this name.
                     * @default null
                     */
                    save_snapshot: (string | number | boolean) | null;
                })[];
            } & {
                [key: string]: (string | number | boolean | null) | (string | number | boolean | null)[];
            };
            /**
             * Baseline
             * @description The id or name of an experiment. Makes it a ratio: each point is divided by that experiment's.
             * @default null
             */
            baseline: (string | number | boolean) | null;
            /**
             * Total
             * @description Axes to sum over, repeat by repeat. With per, it is the ratio of the two sums.
             * @default []
             */
            total: string | string[];
            /**
             * At Least
             * @description Such as 2 or 20 mJ. A bare number is in SI base form.
             * @default null
             */
            at_least: (number | string) | null;
            /**
             * At Most
             * @description Such as 0.5, 110% or 20 mJ. A bare number is in SI base form.
             * @default null
             */
            at_most: (number | string) | null;
            /**
             * Every Run
             * @description Tests each run and not the median. It needs no interval, so one repeat is enough.
             * @default false
             */
            every_run: boolean;
            /**
             * @description Figures from a weaker source than this fail.
             * @default null
             */
            source: components["schemas"]["Source"] | null;
            /**
             * @description A published figure and its label.
             * @default null
             */
            reference: components["schemas"]["Reference"] | null;
            /**
             * Skip
             * @description Why the check is left out. Results list it as skipped. --set fills this in if it pins the check's points away.
             * @default null
             */
            skip: (string | number | boolean) | null;
        };
        /**
         * File
         * @description A file whose content the lab holds under its hash.
         */
        File: {
            /** Path */
            path: string;
            /** Sha256 */
            sha256: string;
            /** Size */
            size: number;
            /**
             * Executable
             * @default false
             */
            executable: boolean;
        };
        /**
         * Plot
         * @description A picture of the runs that passed. Runs that differ in more than their repeat are never pooled.
         */
        Plot: {
            /**
             * Kind
             * @description bars and lines show medians; cdf and tail a distribution; scatter each run; heatmap medians as colours.
             * @enum {string}
             */
            kind: "bars" | "lines" | "cdf" | "tail" | "scatter" | "heatmap";
            /**
             * Metric
             * @description What is shown, such as compress.energy; or a list, to compare several.
             * @default []
             */
            metric: (string | number | boolean) | (string | number | boolean)[];
            /**
             * Trace
             * @description In place of metric: a trace's samples as a cdf or a tail, or as lines over time.
             * @default null
             */
            trace: (string | number | boolean) | null;
            /**
             * X
             * @description The parameter along the bottom. In a scatter it may be a metric.
             * @default null
             */
            x: (string | number | boolean) | null;
            /**
             * Y
             * @description The parameter of a heatmap's rows. In a scatter, another word for metric.
             * @default null
             */
            y: (string | number | boolean) | null;
            /**
             * By
             * @description The parameters whose values become series. Others that vary then become panels.
             * @default []
             */
            by: (string | number | boolean) | (string | number | boolean)[];
            /**
             * Where
             * @description Only these points of the grid, such as {level: [1, 6]}.
             * @default {}
             */
            where: {
                board?: (string | number | boolean | null) | {
                    /**
                     * Tags
                     * @description A board must have all of these tags. Without any, every board will do.
                     * @default []
                     */
                    tags: (string | number | boolean)[];
                    /**
                     * Snapshot
                     * @description Each run starts from the board's snapshot of this name. QEMU boards have snapshots.
                     * @default null
                     */
                    snapshot: (string | number | boolean) | null;
                    /**
                     * Save Snapshot
                     * @description After a run that passes, the board is saved under this name.
                     * @default null
                     */
                    save_snapshot: (string | number | boolean) | null;
                } | ((string | number | boolean | null) | {
                    /**
                     * Tags
                     * @description A board must have all of these tags. Without any, every board will do.
                     * @default []
                     */
                    tags: (string | number | boolean)[];
                    /**
                     * Snapshot
                     * @description Each run starts from the board's snapshot of this name. QEMU boards have snapshots.
                     * @default null
                     */
                    snapshot: (string | number | boolean) | null;
                    /**
                     * Save Snapshot
                     * @description After a run that passes, the board is saved under this name.
                     * @default null
                     */
                    save_snapshot: (string | number | boolean) | null;
                })[];
            } & {
                [key: string]: (string | number | boolean | null) | (string | number | boolean | null)[];
            };
            /**
             * Title
             * @description Without it, one is made from the other keys.
             * @default null
             */
            title: (string | number | boolean) | null;
            /**
             * Log
             * @description Which axes are logarithmic. true means the one that shows the values, or a heatmap's colours.
             * @default false
             */
            log: boolean | ("x" | "y" | "xy");
        };
        /**
         * Power
         * @description How the board's meter samples.
         */
        Power: {
            /**
             * Rate
             * @description Samples a second, such as 100kHz. Without it the meter uses its own rate.
             * @default null
             */
            rate: (number | string) | null;
        };
        /**
         * Reference
         * @description A published figure, shown beside the result. It decides nothing.
         */
        Reference: {
            /**
             * Value
             * @description In the unit of the bounds.
             * @example 0.5
             * @example 110%
             * @example 20 mJ
             */
            value: number | string;
            /**
             * Label
             * @description Where it is from, such as "Table 2 of the paper".
             */
            label: string | number | boolean;
        };
        /**
         * Region
         * @description Either a span of time from the command's start, or whenever a digital input of the meter is active.
         */
        Region: {
            /**
             * From
             * @description Without it, the region begins with the command.
             * @default null
             */
            from: (number | string) | null;
            /**
             * To
             * @description Without it, the region ends with the command.
             * @default null
             */
            to: (number | string) | null;
            /**
             * Pin
             * @description A digital input of the meter, such as D0.
             * @default null
             */
            pin: (string | number | boolean) | null;
            /**
             * Active
             * @description The pin's level inside the region. The default is high.
             * @default null
             */
            active: ("high" | "low") | null;
        };
        /**
         * Role
         * @description One board's part in a run.
         */
        Role: {
            /**
             * @description Which boards may take this role. Without it, those of the experiment's own board.
             * @default {
             *       "tags": [],
             *       "snapshot": null,
             *       "save_snapshot": null
             *     }
             */
            board: components["schemas"]["Board"];
            /** @description The role's files and commands. */
            workload: components["schemas"]["Workload"];
            /**
             * Service
             * @description It serves the other roles, and is stopped when they have finished.
             * @default false
             */
            service: boolean;
        };
        /**
         * Source
         * @description From strongest to weakest.
         * @enum {string}
         */
        Source: "measured" | "replayed" | "emulated" | "modelled";
        /**
         * Temperature
         * @description Before each run, wait until the board is this cool.
         */
        Temperature: {
            /**
             * Below
             * @description In Celsius, such as 45°C. The board's hottest sensor must read this or less.
             */
            below: number | string;
            /**
             * Timeout
             * @description The longest wait. A board that is still too warm by then does not get the run.
             * @default 300
             * @example 60s
             * @example 2 min
             * @example 1h30m
             */
            timeout: number | string;
        };
        /**
         * Until
         * @description Each point of the grid runs until its median is known this well.
         */
        Until: {
            /**
             * Until
             * @description How far the 95% interval may reach on either side of the median, such as 2%.
             * @example 2%
             */
            until: number | string;
            /**
             * Min
             * @description The fewest runs that a point gets.
             * @default 5
             */
            min: number;
            /**
             * Max
             * @description The most runs that a point gets.
             * @default 50
             */
            max: number;
            /**
             * Metric
             * @description The metric to watch. Without it, those of the checks, else energy, else duration.
             * @default null
             */
            metric: (string | number | boolean) | null;
        };
        /**
         * Workload
         * @description Files, and either commands or firmware. Each command is a shell script that runs in the folder with the files.
         */
        Workload: {
            /**
             * Use
             * @description A built-in workload. The lab builds it for the board, and adds what it makes to the files.
             * @default null
             */
            use: (string | number | boolean) | null;
            /**
             * Files
             * @description Files and folders, relative to the experiment's file. Over REST: files that the lab holds, by hash.
             * @default []
             */
            files: ((string | number | boolean) | components["schemas"]["ByArchitecture"] | components["schemas"]["ArchitectureFile"] | components["schemas"]["File"])[];
            /**
             * Build
             * @description Builds the files, once for each architecture, in a sandbox on the agent's host.
             * @default null
             */
            build: (string | number | boolean) | null;
            /**
             * Setup
             * @description Runs first, and is not measured.
             * @default null
             */
            setup: (string | number | boolean) | null;
            /**
             * Run
             * @description What is measured. The run passes if it exits with status 0.
             * @default null
             */
            run: (string | number | boolean) | null;
            /**
             * Firmware
             * @description In place of run: an image for a board without an operating system. $name is a parameter's value.
             * @default null
             */
            firmware: (string | number | boolean) | null;
            /**
             * Duration
             * @description The same as duration at the top level.
             * @default null
             */
            duration: (number | string) | null;
            /**
             * Teardown
             * @description Always runs last, and is not measured.
             * @default null
             */
            teardown: (string | number | boolean) | null;
        };
        /**
         * Experiment
         * @description A workload, and the grid of parameters that it runs with.
         */
        Experiment: {
            /**
             * Name
             * @description What lists and pages call the experiment.
             */
            name: string | number | boolean;
            /**
             * Labels
             * @description What tells it from the others of its name in a history, such as {commit: 3f2a1c}.
             * @default {}
             */
            labels: {
                [key: string]: string | number | boolean;
            };
            /**
             * Board
             * @description Which boards may take the runs. A list makes the board an axis of the grid.
             * @default {
             *       "tags": [],
             *       "snapshot": null,
             *       "save_snapshot": null
             *     }
             */
            board: components["schemas"]["Board"] | components["schemas"]["Board"][];
            /**
             * Roles
             * @description In place of workload: several boards that each run has at once, by the names of their roles.
             * @default {}
             */
            roles: {
                [key: string]: components["schemas"]["Role"];
            };
            /**
             * @description The files and commands.
             * @default null
             */
            workload: components["schemas"]["Workload"] | null;
            /**
             * Params
             * @description Environment variables, with values exactly as typed. Each combination is one point of the grid.
             * @default {}
             */
            params: {
                [key: string]: (string | number | boolean | null) | (string | number | boolean | null)[];
            };
            /**
             * Exclude
             * @description Each rule takes from the grid the points that have these values, such as {level: 9, board: pi}.
             * @default []
             */
            exclude: ({
                board?: (string | number | boolean | null) | {
                    /**
                     * Tags
                     * @description A board must have all of these tags. Without any, every board will do.
                     * @default []
                     */
                    tags: (string | number | boolean)[];
                    /**
                     * Snapshot
                     * @description Each run starts from the board's snapshot of this name. QEMU boards have snapshots.
                     * @default null
                     */
                    snapshot: (string | number | boolean) | null;
                    /**
                     * Save Snapshot
                     * @description After a run that passes, the board is saved under this name.
                     * @default null
                     */
                    save_snapshot: (string | number | boolean) | null;
                } | ((string | number | boolean | null) | {
                    /**
                     * Tags
                     * @description A board must have all of these tags. Without any, every board will do.
                     * @default []
                     */
                    tags: (string | number | boolean)[];
                    /**
                     * Snapshot
                     * @description Each run starts from the board's snapshot of this name. QEMU boards have snapshots.
                     * @default null
                     */
                    snapshot: (string | number | boolean) | null;
                    /**
                     * Save Snapshot
                     * @description After a run that passes, the board is saved under this name.
                     * @default null
                     */
                    save_snapshot: (string | number | boolean) | null;
                })[];
            } & {
                [key: string]: (string | number | boolean | null) | (string | number | boolean | null)[];
            })[];
            /**
             * Include
             * @description Each rule adds a point to the grid, and gives its values.
             * @default []
             */
            include: ({
                board?: (string | number | boolean | null) | {
                    /**
                     * Tags
                     * @description A board must have all of these tags. Without any, every board will do.
                     * @default []
                     */
                    tags: (string | number | boolean)[];
                    /**
                     * Snapshot
                     * @description Each run starts from the board's snapshot of this name. QEMU boards have snapshots.
                     * @default null
                     */
                    snapshot: (string | number | boolean) | null;
                    /**
                     * Save Snapshot
                     * @description After a run that passes, the board is saved under this name.
                     * @default null
                     */
                    save_snapshot: (string | number | boolean) | null;
                } | ((string | number | boolean | null) | {
                    /**
                     * Tags
                     * @description A board must have all of these tags. Without any, every board will do.
                     * @default []
                     */
                    tags: (string | number | boolean)[];
                    /**
                     * Snapshot
                     * @description Each run starts from the board's snapshot of this name. QEMU boards have snapshots.
                     * @default null
                     */
                    snapshot: (string | number | boolean) | null;
                    /**
                     * Save Snapshot
                     * @description After a run that passes, the board is saved under this name.
                     * @default null
                     */
                    save_snapshot: (string | number | boolean) | null;
                })[];
            } & {
                [key: string]: (string | number | boolean | null) | (string | number | boolean | null)[];
            })[];
            /**
             * Repeat
             * @description How many runs each point of the grid gets. {until: 2%, max: 50} repeats until the interval is that tight.
             * @default 1
             */
            repeat: number | components["schemas"]["Until"];
            /**
             * Warmup
             * @description How many more runs each point gets first. They are marked, and left out of medians and tables.
             * @default 0
             */
            warmup: number;
            /**
             * Seed
             * @description Decides the order of the runs. Without it the lab draws one, and records it here.
             * @default null
             */
            seed: number | null;
            /**
             * Cooldown
             * @description Before each run, the board rests for a time such as 30s, or until it is as cool as 45°C.
             * @default null
             */
            cooldown: (number | string) | components["schemas"]["Temperature"] | string | null;
            /**
             * Placement
             * @description Whether the runs all stay on one board, or are spread evenly over like boards.
             * @default spread
             * @enum {string}
             */
            placement: "one" | "spread";
            /**
             * Quiet
             * @description Keeps other runs off the boards that share a host or a meter with this one's.
             * @default false
             */
            quiet: boolean;
            /**
             * Priority
             * @description Among your own experiments, the one with the highest goes first.
             * @default 0
             */
            priority: number;
            /**
             * Deadline
             * @description Runs that have not started this long after the submission are cancelled.
             * @default null
             */
            deadline: (number | string) | null;
            /**
             * After
             * @description The id or name of an experiment. This one starts when that one has passed, and gets its artifacts.
             * @default null
             */
            after: (string | number | boolean) | null;
            /**
             * Timeout
             * @description The longest that each of setup, run and teardown may take: 60s, 2 min, 1h30m, or seconds.
             * @default 600
             * @example 60s
             * @example 2 min
             * @example 1h30m
             */
            timeout: number | string;
            /**
             * Duration
             * @description The command or firmware is ended after this time, however silent it is, and has passed.
             * @default null
             */
            duration: (number | string) | null;
            /**
             * Idle
             * @description How long to measure a baseline between setup and run. Its figures are those of the region idle.
             * @default null
             */
            idle: (number | string) | null;
            /**
             * Battery
             * @description A capacity, such as 2000mAh, 2000mAh at 3.7V or 7.4Wh. Summaries, checks and plots then know battery_life.
             * @default null
             */
            battery: (string | number | boolean) | null;
            /**
             * Regions
             * @description Regions by time or by a digital input of the meter, by their names.
             * @default {}
             */
            regions: {
                [key: string]: components["schemas"]["Region"];
            };
            /**
             * Power
             * @description false turns the board's meter off.
             * @default {
             *       "rate": null
             *     }
             */
            power: boolean | ("on" | "off" | "yes" | "no") | components["schemas"]["Power"];
            /**
             * Checks
             * @description Bounds on the figures. A check that does not pass is exit status 1.
             * @default []
             */
            checks: components["schemas"]["Check"][];
            /**
             * Plots
             * @description Pictures of the results. Without any, the lab chooses some.
             * @default []
             */
            plots: components["schemas"]["Plot"][];
        };
        /** Acceptance */
        Acceptance: {
            /** Invitation */
            invitation: string;
            /** Password */
            password: string;
        };
        /** AgentStatus */
        AgentStatus: {
            /** Name */
            name: string;
            /** Online */
            online: boolean;
            mode: components["schemas"]["Mode"];
            /** Reason */
            reason: string | null;
            /** Boards */
            boards: number;
        };
        /** AuditEntry */
        AuditEntry: {
            /** Id */
            id: number;
            /**
             * At
             * Format: date-time
             */
            at: string;
            /**
             * Actor
             * @description A user's name, or `agent:NAME`. None for the lab itself, and for someone who is not signed in.
             */
            actor: string | null;
            /** Address */
            address: string | null;
            /**
             * Action
             * @description Such as `experiment.cancel`.
             */
            action: string;
            /** Subject */
            subject: string;
            /** Details */
            details: {
                [key: string]: unknown;
            };
        };
        /** BaselineName */
        BaselineName: {
            /**
             * Id
             * Format: uuid
             * @description It may have been deleted since.
             */
            id: string;
            /** Name */
            name: string;
        };
        /** BinsBody */
        BinsBody: {
            /**
             * Values
             * @description Distinct, and in rising order.
             */
            values: number[];
            /** Counts */
            counts: number[];
        };
        /** BoardStatus */
        BoardStatus: {
            /**
             * Name
             * @description Unique in the lab.
             */
            name: string;
            /** Kind */
            kind: string;
            /** Tags */
            tags: string[];
            /**
             * Meter
             * @description The kind of its meter.
             */
            meter: string | null;
            /** @default x86-64 */
            architecture: components["schemas"]["Architecture"];
            /**
             * Address
             * @description Where other roles reach it, if its config fixes that.
             */
            address: string | null;
            /**
             * Host
             * @description Boards that run on one machine have the same.
             */
            host: string | null;
            /**
             * On Request
             * @description It takes only experiments that ask for a tag.
             * @default false
             */
            on_request: boolean;
            /**
             * Excludes
             * @description The agent's boards that must not run while this one does, as when they share a rail.
             * @default []
             */
            excludes: string[];
            /**
             * Snapshots
             * @description It can be saved under a name, and start from there.
             * @default false
             */
            snapshots: boolean;
            /**
             * Fault
             * @description Why it failed its latest check.
             */
            fault: string | null;
            /** Agent */
            agent: string;
            /**
             * State
             * @enum {string}
             */
            state: "idle" | "busy" | "reserved" | "draining" | "maintenance" | "quarantined" | "unhealthy" | "offline";
            mode: components["schemas"]["Mode"];
            /**
             * Reason
             * @description Why it is offline, or not open.
             */
            reason: string | null;
            /**
             * Holder
             * @description Who has it reserved now.
             */
            holder: string | null;
            /** Reserved Until */
            reserved_until: string | null;
            /**
             * Hold
             * @description What it is used for, other than a run.
             */
            hold: ("check" | "cycle" | "console") | null;
            /**
             * Checked At
             * Format: date-time
             */
            checked_at: string;
            /** Run Id */
            run_id: string | null;
            /** Experiment Name */
            experiment_name: string | null;
        };
        /**
         * BuildStatus
         * @description The build of a built-in workload for one architecture. Experiments with the same sources share it.
         */
        BuildStatus: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Workload */
            workload: string;
            architecture: components["schemas"]["Architecture"];
            /** Content Hash */
            content_hash: string;
            state: components["schemas"]["State"];
            /** Reason */
            reason: string | null;
            /** Log Bytes */
            log_bytes: number;
            /** Finished At */
            finished_at: string | null;
        };
        /** Builtin */
        Builtin: {
            /** Name */
            name: string;
            /** Text */
            text: string;
        };
        /**
         * Cause
         * @enum {string}
         */
        Cause: "held" | "disk" | "unavailable" | "build" | "reserved" | "warmup" | "roles" | "busy" | "excluded" | "quiet" | "cooldown" | "turn";
        /**
         * Change
         * @description A step to another level. A level is the median of its experiments' medians.
         */
        Change: {
            /**
             * At
             * @description The first of `experiments` on the new level.
             */
            at: number;
            /** Before */
            before: number;
            /** After */
            after: number;
            /** Ratio */
            ratio: number | null;
        };
        /**
         * CheckResult
         * @description Its verdict is the worst of its points', and its figures are those of the point that did worst.
         */
        CheckResult: {
            /** Name */
            name: string;
            /**
             * Value
             * @description A median or a ratio of medians; with `every_run`, the figure of the run that did worst.
             */
            value: number | null;
            /** Interval */
            interval: [
                number,
                number
            ] | null;
            /**
             * Verdict
             * @enum {string}
             */
            verdict: "passed" | "failed" | "unsure";
            /**
             * Reason
             * @default
             */
            reason: string;
            /**
             * Metric
             * @default
             */
            metric: string;
            /**
             * Unit
             * @default
             */
            unit: string;
            source: components["schemas"]["Source"] | null;
            /** At Least */
            at_least: number | null;
            /** At Most */
            at_most: number | null;
            reference: components["schemas"]["ReferenceFigure"] | null;
            baseline: components["schemas"]["BaselineName"] | null;
            /**
             * Points
             * @description In the order of the grid. Of more than 200, the 200 that did worst.
             * @default []
             */
            points: components["schemas"]["PointVerdict"][];
        };
        /** Comparison */
        Comparison: {
            of: components["schemas"]["Named"];
            over: components["schemas"]["Named"];
            /** Pooled */
            pooled: string[];
            /**
             * Notes
             * @description What could not be compared, and what else differs between the sides.
             */
            notes: string[];
            /** Pairs */
            pairs: components["schemas"]["Pair"][];
            /** Series */
            series: components["schemas"]["Ratios"][];
        };
        /**
         * Delay
         * @description A run that is on the board, and may still be there when a reservation starts. It is left to end.
         */
        Delay: {
            /**
             * Run Id
             * Format: uuid
             */
            run_id: string;
            /**
             * Until
             * Format: date-time
             * @description The latest that its timeouts allow.
             */
            until: string;
        };
        /** DeliveryInfo */
        DeliveryInfo: {
            /**
             * Id
             * Format: uuid
             * @description Its `webhook-id` header, the same at every try.
             */
            id: string;
            event: components["schemas"]["Event"];
            /**
             * State
             * @enum {string}
             */
            state: "pending" | "delivered" | "failed";
            /** Tries */
            tries: number;
            /** Tried At */
            tried_at: string | null;
            /**
             * Outcome
             * @description Of the last try, such as `HTTP 500`.
             */
            outcome: string | null;
            /** Next Try At */
            next_try_at: string | null;
        };
        /**
         * DerivedMetric
         * @description A metric that the lab worked out from a meter's samples.
         */
        DerivedMetric: {
            /** Value */
            value: number | null;
            /** Unit */
            unit: string;
            source: components["schemas"]["Source"];
            /**
             * Coverage
             * @description The share of the span, from 0 to 1, that samples cover.
             */
            coverage: number;
            /**
             * Clipped
             * @description Some sample was outside the meter's range.
             */
            clipped: boolean;
            /**
             * Unresolved
             * @description The span, or one call of a repeated region, is shorter than ten updates of the sensor.
             */
            unresolved: boolean;
            /** Scope */
            scope: string | null;
        };
        /** Difference */
        Difference: {
            /**
             * Condition
             * @description `board`, or a name in a run's `conditions`. With roles it is `<role>/<name>`.
             */
            condition: string;
            /**
             * Lanes
             * @description The values of the board axis at which it differs so. Empty without that axis.
             */
            lanes: string[];
            /**
             * Before
             * @description The original's values, the most frequent first, and at most 20.
             */
            before: components["schemas"]["Seen"][];
            /** After */
            after: components["schemas"]["Seen"][];
        };
        /** Differences */
        Differences: {
            /**
             * Original Id
             * Format: uuid
             */
            original_id: string;
            /**
             * Compared
             * @description How many runs had a board, in the lanes in which some of the original's did too. With 0, nothing is known.
             */
            compared: number;
            /** Differences */
            differences: components["schemas"]["Difference"][];
        };
        /**
         * Doubt
         * @description Why a figure is less sure than its interval says.
         * @enum {string}
         */
        Doubt: "samples are missing" | "the meter clipped" | "too short for the meter to resolve" | "some runs have no value" | "the board was throttled";
        /** Draft */
        Draft: {
            /** Text */
            text: string;
            /**
             * Filename
             * @default experiment.yaml
             */
            filename: string;
            /**
             * Builtin
             * @description The built-in experiment that it started from, whose files it may use.
             */
            builtin?: string | null;
        };
        /** DraftSummary */
        DraftSummary: {
            /** Name */
            name: string;
            /** Runs */
            runs: number;
            /**
             * Files
             * @description The files and folders that have to be sent with it.
             */
            files: string[];
        };
        /** DraftWithFiles */
        DraftWithFiles: {
            /** Text */
            text: string;
            /**
             * Filename
             * @default experiment.yaml
             */
            filename: string;
            /**
             * Builtin
             * @description The built-in experiment that it started from, whose files it may use.
             */
            builtin?: string | null;
            /**
             * Files
             * @default []
             */
            files: components["schemas"]["File-Input"][];
        };
        /**
         * EarlierAttempt
         * @description Of a try that the lab broke, and after which it queued the run again.
         */
        EarlierAttempt: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Board */
            board: string;
            /** Role */
            role: string;
            state: components["schemas"]["State"];
            /** Reason */
            reason: string | null;
            /** Started At */
            started_at: string | null;
            /**
             * Ended At
             * Format: date-time
             */
            ended_at: string;
        };
        /** Enrolment */
        Enrolment: {
            /** Token */
            token: string;
        };
        /**
         * ErrorBody
         * @description The body of every answer with a status of 400 or more.
         */
        ErrorBody: {
            /** Message */
            message: string;
            /** Problems */
            problems: components["schemas"]["Problem"][];
        };
        /** ExportFormat */
        ExportFormat: {
            /** Name */
            name: string;
            /** Suffixes */
            suffixes: string[];
            /** Of Experiment */
            of_experiment: boolean;
            /** Of Run */
            of_run: boolean;
        };
        /**
         * File
         * @description A file whose content the lab holds under its hash.
         */
        "File-Input": {
            /** Path */
            path: string;
            /** Sha256 */
            sha256: string;
            /** Size */
            size: number;
            /**
             * Executable
             * @default false
             */
            executable: boolean;
        };
        /**
         * File
         * @description A file whose content the lab holds under its hash.
         */
        "File-Output": {
            /** Path */
            path: string;
            /** Sha256 */
            sha256: string;
            /** Size */
            size: number;
            /**
             * Executable
             * @default false
             */
            executable: boolean;
        };
        /**
         * Finished
         * @description The last report of an attempt.
         */
        Finished: {
            /**
             * Type
             * @default finished
             * @constant
             */
            type: "finished";
            /**
             * State
             * @enum {string}
             */
            state: "passed" | "failed" | "broken" | "cancelled";
            /** Reason */
            reason?: string | null;
            /**
             * Board Fault
             * @description It is broken because of the board, its meter, its switch or its hooks.
             * @default false
             */
            board_fault: boolean;
        };
        /** Group */
        Group: {
            params: components["schemas"]["Params"];
            /**
             * Runs
             * @description Without warm-ups.
             */
            runs: number;
            /** Passed */
            passed: number;
        };
        /** Health */
        Health: {
            /**
             * Status
             * @default ok
             * @constant
             */
            status: "ok";
        };
        /** History */
        History: {
            /** Name */
            name: string;
            /** Metric */
            metric: string;
            /**
             * Experiments
             * @description Oldest first.
             */
            experiments: components["schemas"]["PastExperiment"][];
            /** Lines */
            lines: components["schemas"]["Line"][];
        };
        /** ImportCommit */
        ImportCommit: {
            /** Name */
            name: string;
            /**
             * Labels
             * @default {}
             */
            labels: {
                [key: string]: string;
            };
            /** Files */
            files: components["schemas"]["ImportedFile"][];
            /**
             * Repeats
             * @description The files are repeats of one measurement. Otherwise each of several is a value of the parameter `file`.
             * @default false
             */
            repeats: boolean;
        };
        /** ImportedCrate */
        ImportedCrate: {
            experiment: components["schemas"]["Progress"];
            /**
             * Created
             * @description False if the lab had the experiment already, and nothing was changed.
             */
            created: boolean;
            /**
             * Author
             * @description Its owner in the lab that ran it, as the crate says.
             */
            author: string;
        };
        /**
         * ImportedFile
         * @description All of a file's run but its samples.
         */
        ImportedFile: {
            /** Name */
            name: string;
            /**
             * Notes
             * @default []
             */
            notes: string[];
            /**
             * Conditions
             * @default {}
             */
            conditions: {
                [key: string]: boolean | number | string;
            };
            /**
             * Metrics
             * @default []
             */
            metrics: components["schemas"]["Measured"][];
            /** Started At */
            started_at?: string | null;
        };
        /** IntegralBody */
        IntegralBody: {
            /**
             * Value
             * @description Null if samples cover none of the span.
             */
            value: number | null;
            /** Unit */
            unit: string;
            source: components["schemas"]["Source"];
            /**
             * Covered
             * @description Seconds of the span that samples cover.
             */
            covered: number;
            /**
             * Missing
             * @description Seconds of the span that they do not.
             */
            missing: number;
        };
        /** Invitation */
        Invitation: {
            user: components["schemas"]["UserInfo"];
            /**
             * Url
             * @description It works once. Whoever opens it chooses the user's password, or ties the user to their OpenID account.
             */
            url: string;
            /**
             * Expires At
             * Format: date-time
             */
            expires_at: string;
        };
        /**
         * Limits
         * @description Each is a setting of the server, such as `BOARDYARD_LIMITS__RUNS`. Agents and clients ask for them.
         */
        Limits: {
            /**
             * Experiment Bytes
             * @default 1000000
             */
            experiment_bytes: number;
            /**
             * Experiment Nesting
             * @default 32
             */
            experiment_nesting: number;
            /**
             * Runs
             * @default 100000
             */
            runs: number;
            /**
             * Workload Bytes
             * @default 20000000000
             */
            workload_bytes: number;
            /**
             * Artifact Bytes
             * @default 20000000000
             */
            artifact_bytes: number;
            /**
             * Import Bytes
             * @default 20000000000
             */
            import_bytes: number;
            /**
             * Crate Bytes
             * @default 100000000000
             */
            crate_bytes: number;
            /**
             * Traces
             * @default 1000
             */
            traces: number;
            /**
             * Metrics
             * @default 10000
             */
            metrics: number;
            /**
             * Regions
             * @default 10000000
             */
            regions: number;
            /**
             * Log Bytes
             * @default 256000000
             */
            log_bytes: number;
        };
        /**
         * Line
         * @description One point of the grid, through time.
         */
        Line: {
            params: components["schemas"]["Params"];
            series: components["schemas"]["Medians"];
            /** Changes */
            changes: components["schemas"]["Change"][];
        };
        /** Login */
        Login: {
            /** Name */
            name: string;
            /** Password */
            password: string;
            /**
             * Token Name
             * @default login
             */
            token_name: string;
            /**
             * Expires In
             * @description Seconds; 90 days by default.
             */
            expires_in?: number | "never" | null;
        };
        /**
         * MeanResidualLife
         * @description The mean excess over each threshold, with its 95% interval. It is a straight line where the model holds.
         */
        MeanResidualLife: {
            /** Thresholds */
            thresholds: number[];
            /** Exceedances */
            exceedances: number[];
            /** Mean */
            mean: number[];
            /** Low */
            low: number[];
            /** High */
            high: number[];
        };
        /**
         * Measured
         * @description One of the workload's own metrics. The last value of a name stands.
         */
        Measured: {
            /**
             * Type
             * @default measured
             * @constant
             */
            type: "measured";
            /** Name */
            name: string;
            /** Value */
            value: number | null;
            /**
             * Unit
             * @default
             */
            unit: string;
            /** @default measured */
            source: components["schemas"]["Source"];
        };
        /** Medians */
        Medians: {
            /** Metric */
            metric: string;
            /** Unit */
            unit: string;
            source: components["schemas"]["Source"];
            /**
             * At
             * @description The places, in the answer's `groups`, `pairs` or `experiments`.
             */
            at: number[];
            /**
             * Doubts
             * @description The places at which each applies.
             */
            doubts: {
                [key: string]: number[];
            };
            /** Scope */
            scope: string | null;
            /** Board Type */
            board_type: string | null;
            /**
             * Count
             * @description Runs with a value.
             */
            count: number[];
            median: components["schemas"]["Values"];
            /** @description The median's interval, with `high`. */
            low: components["schemas"]["Values"];
            high: components["schemas"]["Values"];
        };
        /** Metric */
        Metric: {
            /** Value */
            value: number | null;
            /** Unit */
            unit: string;
            source: components["schemas"]["Source"];
        };
        /**
         * Mode
         * @description Only an `open` board gets runs.
         * @enum {string}
         */
        Mode: "open" | "draining" | "maintenance" | "quarantined";
        /** ModeChange */
        ModeChange: {
            /**
             * Mode
             * @description `draining` lets what is running end. `maintenance` ends it now, and the runs are tried again elsewhere.
             * @enum {string}
             */
            mode: "open" | "draining" | "maintenance";
            /** Reason */
            reason?: string | null;
        };
        /** Named */
        Named: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
        };
        /** NewEnd */
        NewEnd: {
            /**
             * End
             * Format: date-time
             */
            end: string;
        };
        /** NewToken */
        NewToken: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            /**
             * Kind
             * @enum {string}
             */
            kind: "api" | "agent" | "enrolment";
            /**
             * User
             * @description Its holder, unless that is an agent.
             */
            user: string | null;
            role: components["schemas"]["UserRole"] | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Expires At */
            expires_at: string | null;
            /**
             * Token
             * @description Shown this once: the lab keeps only its hash.
             */
            token: string;
        };
        /** NewWebhook */
        NewWebhook: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Url */
            url: string;
            /** Types */
            types: string[];
            /** Owner */
            owner: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Secret
             * @description What deliveries are signed with. It is shown this once.
             */
            secret: string;
        };
        /**
         * Origin
         * @description Values that differ in any of these are never pooled.
         */
        Origin: {
            source: components["schemas"]["Source"];
            /** Scope */
            scope: string | null;
            /** Board Type */
            board_type: string | null;
        };
        /**
         * Outliers
         * @description Values outside Tukey's fences. They count in every figure, like any other.
         */
        Outliers: {
            /** At */
            at: number[];
            /** Run */
            run: string[];
            /** Value */
            value: number[];
        };
        /**
         * OverviewBody
         * @description Point i stands for the samples from `times[i]` to just before `times[i + 1]`, the last one to `stop`.
         */
        OverviewBody: {
            /**
             * Width
             * @description Of a bucket; the outer two are cut to the span. 0 where the points are the samples themselves.
             */
            width: number;
            /** Stop */
            stop: number;
            /** Times */
            times: number[];
            /** Min */
            min: (number | null)[];
            /** Mean */
            mean: (number | null)[];
            /** Max */
            max: (number | null)[];
            /** Count */
            count: number[];
            /**
             * Gap
             * @description Whether samples are missing in the bucket. One that is not a gap may still hold no events.
             */
            gap: boolean[];
        };
        /** Page[AuditEntry] */
        Page_AuditEntry_: {
            /** Items */
            items: components["schemas"]["AuditEntry"][];
            /**
             * Next
             * @description Send it as `cursor`, with the same filters, for the next page. Null on the last.
             */
            next: string | null;
        };
        /** Page[DeliveryInfo] */
        Page_DeliveryInfo_: {
            /** Items */
            items: components["schemas"]["DeliveryInfo"][];
            /**
             * Next
             * @description Send it as `cursor`, with the same filters, for the next page. Null on the last.
             */
            next: string | null;
        };
        /** Page[Progress] */
        Page_Progress_: {
            /** Items */
            items: components["schemas"]["Progress"][];
            /**
             * Next
             * @description Send it as `cursor`, with the same filters, for the next page. Null on the last.
             */
            next: string | null;
        };
        /** Page[QueueEntry] */
        Page_QueueEntry_: {
            /** Items */
            items: components["schemas"]["QueueEntry"][];
            /**
             * Next
             * @description Send it as `cursor`, with the same filters, for the next page. Null on the last.
             */
            next: string | null;
        };
        /** Page[ReservationInfo] */
        Page_ReservationInfo_: {
            /** Items */
            items: components["schemas"]["ReservationInfo"][];
            /**
             * Next
             * @description Send it as `cursor`, with the same filters, for the next page. Null on the last.
             */
            next: string | null;
        };
        /** Page[RunResult] */
        Page_RunResult_: {
            /** Items */
            items: components["schemas"]["RunResult"][];
            /**
             * Next
             * @description Send it as `cursor`, with the same filters, for the next page. Null on the last.
             */
            next: string | null;
        };
        /** Page[ScheduleInfo] */
        Page_ScheduleInfo_: {
            /** Items */
            items: components["schemas"]["ScheduleInfo"][];
            /**
             * Next
             * @description Send it as `cursor`, with the same filters, for the next page. Null on the last.
             */
            next: string | null;
        };
        /** Page[TokenInfo] */
        Page_TokenInfo_: {
            /** Items */
            items: components["schemas"]["TokenInfo"][];
            /**
             * Next
             * @description Send it as `cursor`, with the same filters, for the next page. Null on the last.
             */
            next: string | null;
        };
        /** Page[UserInfo] */
        Page_UserInfo_: {
            /** Items */
            items: components["schemas"]["UserInfo"][];
            /**
             * Next
             * @description Send it as `cursor`, with the same filters, for the next page. Null on the last.
             */
            next: string | null;
        };
        /** Page[WebhookInfo] */
        Page_WebhookInfo_: {
            /** Items */
            items: components["schemas"]["WebhookInfo"][];
            /**
             * Next
             * @description Send it as `cursor`, with the same filters, for the next page. Null on the last.
             */
            next: string | null;
        };
        /** Pair */
        Pair: {
            of: components["schemas"]["Params"];
            over: components["schemas"]["Params"];
        };
        Params: {
            [key: string]: boolean | number | string;
        };
        /** PasswordChange */
        PasswordChange: {
            /**
             * Current
             * @description Needed if the user has a password.
             */
            current?: string | null;
            /** New */
            new: string;
        };
        /** PasswordSignIn */
        PasswordSignIn: {
            /** Name */
            name: string;
            /** Password */
            password: string;
        };
        /** PastExperiment */
        PastExperiment: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            state: components["schemas"]["State"];
            /**
             * Submitted At
             * Format: date-time
             */
            submitted_at: string;
            /** Labels */
            labels: {
                [key: string]: string;
            };
        };
        /**
         * PendingImport
         * @description The lab is still at it. `GET /imports/{id}` waits on.
         */
        PendingImport: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
        };
        /** PlotAxis */
        PlotAxis: {
            /** Label */
            label: string;
            /**
             * Unit
             * @default
             */
            unit: string;
            /**
             * Sources
             * @description Of the figures along it.
             * @default []
             */
            sources: components["schemas"]["Source"][];
            /**
             * Log
             * @default false
             */
            log: boolean;
            /**
             * Categories
             * @description If given, coordinates on this axis are places in this list.
             */
            categories: string[] | null;
        };
        /** PlotCurve */
        PlotCurve: {
            /** X */
            x: number[];
            /** Y */
            y: (number | null)[];
        };
        /** PlotData */
        PlotData: {
            /**
             * Number
             * @description From 1, in the order of the experiment's file.
             */
            number: number;
            /**
             * Kind
             * @enum {string}
             */
            kind: "bars" | "lines" | "cdf" | "tail" | "scatter" | "heatmap";
            /** Title */
            title: string;
            /**
             * Default
             * @description The lab chose it, because the experiment asks for no plots.
             */
            default: boolean;
            /**
             * Panels
             * @description Empty if there is nothing to show; `notes` then says why.
             */
            panels: components["schemas"]["PlotPanel"][];
            /**
             * Caption
             * @description What the marks stand for.
             */
            caption: string;
            /**
             * Notes
             * @description What was left out, and why to doubt what is shown.
             */
            notes: string[];
        };
        /** PlotEntry */
        PlotEntry: {
            /**
             * Number
             * @description From 1, in the order of the experiment's file.
             */
            number: number;
            /**
             * Kind
             * @enum {string}
             */
            kind: "bars" | "lines" | "cdf" | "tail" | "scatter" | "heatmap";
            /** Title */
            title: string;
            /**
             * Default
             * @description The lab chose it, because the experiment asks for no plots.
             */
            default: boolean;
        };
        /** PlotPanel */
        PlotPanel: {
            /** Title */
            title: string;
            x: components["schemas"]["PlotAxis"];
            y: components["schemas"]["PlotAxis"];
            /** @description A heat map's colours. */
            value: components["schemas"]["PlotAxis"] | null;
            /** Series */
            series: components["schemas"]["PlotSeries"][];
            /**
             * References
             * @default []
             */
            references: components["schemas"]["PlotReference"][];
        };
        /**
         * PlotReference
         * @description A check's published figure.
         */
        PlotReference: {
            /** Label */
            label: string;
            /** Value */
            value: number;
            /**
             * At
             * @description Where it applies, on the axis that does not show values; empty for everywhere.
             */
            at: number[];
        };
        /**
         * PlotSeries
         * @description Runs that are alike in all but `x`. Lists other than `curves` are empty or as long as `x`.
         *
         *     In a `cdf`, `y` is the share of values up to `x`. In a `tail`, `x` is that share and `y` the value.
         */
        PlotSeries: {
            /** X */
            x: number[];
            /** Y */
            y: (number | null)[];
            /** Label */
            label: string;
            /**
             * Colour
             * @description Like series have the same in every panel.
             * @default 0
             */
            colour: number;
            source: components["schemas"]["Source"];
            /** Runs */
            runs: number;
            /**
             * Low
             * @description With `high`: the median's 95% interval or, over time, the least and the greatest sample.
             * @default []
             */
            low: (number | null)[];
            /**
             * High
             * @default []
             */
            high: (number | null)[];
            /**
             * Value
             * @description Of a heat map's cell at `x` and `y`.
             * @default []
             */
            value: (number | null)[];
            /**
             * Repeats
             * @description Each run's value, where there is room.
             * @default []
             */
            repeats: number[][];
            /**
             * Curves
             * @description Single runs' traces, where there is room.
             * @default []
             */
            curves: components["schemas"]["PlotCurve"][];
        };
        /**
         * PointAtMax
         * @description A point of the grid whose adaptive repeats reached `max` before the interval was as tight as `until`.
         */
        PointAtMax: {
            /** Point */
            point: {
                [key: string]: boolean | number | string;
            };
            /** Metric */
            metric: string;
            /** Runs */
            runs: number;
            /**
             * Within
             * @description How far the interval reaches from the median, as a share of it.
             */
            within: number | null;
        };
        /** PointVerdict */
        PointVerdict: {
            /** Point */
            point: {
                [key: string]: boolean | number | string;
            };
            /**
             * Over
             * @description The point that it was divided by.
             */
            over: {
                [key: string]: boolean | number | string;
            } | null;
            /** Value */
            value: number | null;
            /** Interval */
            interval: [
                number,
                number
            ] | null;
            /**
             * Verdict
             * @enum {string}
             */
            verdict: "passed" | "failed" | "unsure";
            /** Reason */
            reason: string;
            /**
             * Unit
             * @default
             */
            unit: string;
            source: components["schemas"]["Source"] | null;
        };
        /**
         * ProbabilityPlot
         * @description The share of extremes up to each one. A good fit lies on the diagonal.
         */
        ProbabilityPlot: {
            /** Observed */
            observed: number[];
            /** Model */
            model: number[];
        };
        /**
         * Problem
         * @description One mistake in a user's input, and where it is.
         */
        Problem: {
            /** Message */
            message: string;
            /** File */
            file: string | null;
            /** Line */
            line: number | null;
            /**
             * Key
             * @description Such as `board.tags`, from a lab that has not seen the file.
             */
            key: string | null;
        };
        /**
         * Progress
         * @description An experiment without its runs.
         */
        Progress: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            state: components["schemas"]["State"];
            /** Owner */
            owner: string;
            /**
             * Submitted At
             * Format: date-time
             */
            submitted_at: string;
            /** Finished At */
            finished_at: string | null;
            /** Total */
            total: number;
            /**
             * Counts
             * @description Runs in each state.
             */
            counts: {
                [key: string]: number;
            };
            /**
             * Version
             * @description Grows with each change.
             */
            version: number;
            /**
             * Use
             * @description The built-in workload that the lab builds for it.
             */
            use: string | null;
            /**
             * Checks Passed
             * @description Whether all did. Null without checks, and until their verdicts are stored, a moment after the last run ends.
             */
            checks_passed: boolean | null;
        };
        /** QuantilesBody */
        QuantilesBody: {
            /** Values */
            values: (number | null)[];
        };
        /**
         * QueueEntry
         * @description The waiting runs of one lane of an experiment. The cause, place and start are those of the next.
         */
        QueueEntry: {
            cause: components["schemas"]["Cause"];
            /** Reason */
            reason: string;
            /**
             * Place
             * @description Among the waiting runs that want the same boards, from 1, as things stand. Null while it is held.
             */
            place: number | null;
            /**
             * Estimated Start
             * @description From how long runs have taken. Null if it waits for something that has no set end.
             */
            estimated_start: string | null;
            /**
             * By Timeouts
             * @description Some runs before it have not been timed, and count as lasting until their timeouts. It may start much sooner.
             * @default false
             */
            by_timeouts: boolean;
            /**
             * Experiment Id
             * Format: uuid
             */
            experiment_id: string;
            /** Name */
            name: string;
            /** Owner */
            owner: string;
            /** Lane */
            lane: string | null;
            /** Priority */
            priority: number;
            /** Runs */
            runs: number;
            /** Deadline */
            deadline: string | null;
        };
        /**
         * Ratios
         * @description Of medians. `source` is the weaker side's.
         */
        Ratios: {
            /** Metric */
            metric: string;
            /** Unit */
            unit: string;
            source: components["schemas"]["Source"];
            /**
             * At
             * @description The places, in the answer's `groups`, `pairs` or `experiments`.
             */
            at: number[];
            /**
             * Doubts
             * @description The places at which each applies.
             */
            doubts: {
                [key: string]: number[];
            };
            of: components["schemas"]["Origin"];
            over: components["schemas"]["Origin"];
            /**
             * Note
             * @description How the sides differ in source, scope or board type.
             */
            note: string | null;
            /** Of Count */
            of_count: number[];
            /** Over Count */
            over_count: number[];
            of_median: components["schemas"]["Values"];
            over_median: components["schemas"]["Values"];
            ratio: components["schemas"]["Values"];
            /** @description The ratio's interval, with `high`. It is also null where that of `over_median` holds 0. */
            low: components["schemas"]["Values"];
            high: components["schemas"]["Values"];
            difference: components["schemas"]["Values"];
            difference_low: components["schemas"]["Values"];
            difference_high: components["schemas"]["Values"];
        };
        /**
         * Recording
         * @description A run that is made outside the scheduler.
         */
        Recording: {
            /**
             * Experiment Id
             * Format: uuid
             */
            experiment_id: string;
            /**
             * Run Id
             * Format: uuid
             */
            run_id: string;
            /**
             * Attempt Id
             * Format: uuid
             */
            attempt_id: string;
            /**
             * Lease
             * @description Seconds after the last call at which the lab gives the recording up as broken.
             */
            lease: number;
        };
        /** RecordingRequest */
        RecordingRequest: {
            /** Name */
            name: string;
            /**
             * Attempt Id
             * @description A random id of the caller's choice, with which the call can be repeated and makes one recording.
             */
            attempt_id?: string | null;
        };
        /** ReferenceFigure */
        ReferenceFigure: {
            /** Value */
            value: number;
            /** Label */
            label: string;
        };
        /**
         * RegionSpans
         * @description The calls of one region that touch a span. Calls too close to tell apart at that zoom come as one.
         */
        RegionSpans: {
            /** Name */
            name: string;
            /** Begins */
            begins: number[];
            /**
             * Ends
             * @description Null while it is open.
             */
            ends: (number | null)[];
            /** Calls */
            calls: number[];
        };
        /** ReservationInfo */
        ReservationInfo: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Board */
            board: string;
            /** User */
            user: string;
            /**
             * Start
             * Format: date-time
             */
            start: string;
            /**
             * End
             * Format: date-time
             */
            end: string;
            /** Note */
            note: string | null;
            delay: components["schemas"]["Delay"] | null;
        };
        /** ReservationRequest */
        ReservationRequest: {
            /** Board */
            board?: string | null;
            /**
             * Tags
             * @description In place of `board`: any one that has them all.
             * @default []
             */
            tags: string[];
            /**
             * Start
             * @description Now, if it is left out.
             */
            start?: string | null;
            /** End */
            end?: string | null;
            /**
             * Seconds
             * @description In place of `end`.
             */
            seconds?: number | null;
            /**
             * Earliest
             * @description If that time is taken, take the first free one of the same length after it.
             * @default false
             */
            earliest: boolean;
            /** Note */
            note?: string | null;
        };
        /** Results */
        Results: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            state: components["schemas"]["State"];
            /** Runs */
            runs: components["schemas"]["RunResult"][];
            /** Checks */
            checks: components["schemas"]["CheckResult"][];
            /**
             * Skipped Checks
             * @default []
             */
            skipped_checks: components["schemas"]["SkippedCheck"][];
            /**
             * At Max
             * @description With `repeat: {until: ...}`, the points that reached `max` first.
             * @default []
             */
            at_max: components["schemas"]["PointAtMax"][];
        };
        /** ReturnLevelPlot */
        ReturnLevelPlot: {
            /** Periods */
            periods: number[];
            /** Levels */
            levels: (number | null)[];
            /** Low */
            low: (number | null)[];
            /** High */
            high: (number | null)[];
            /** Observed Periods */
            observed_periods: number[];
            /** Observed Levels */
            observed_levels: number[];
        };
        /** RoleResult */
        RoleResult: {
            /** Board */
            board: string;
            /** @description `cancelled` also where another role's fault ended it. */
            state: components["schemas"]["State"];
            /** Reason */
            reason: string | null;
            /** Started At */
            started_at: string | null;
            /** Log Bytes */
            log_bytes: number;
        };
        /** RunDetail */
        RunDetail: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            state: components["schemas"]["State"];
            /** Board */
            board: string | null;
            /** Params */
            params: {
                [key: string]: boolean | number | string;
            };
            /** Repeat */
            repeat: number;
            /**
             * Submitted At
             * Format: date-time
             */
            submitted_at: string;
            /**
             * Started At
             * @description When the workload's command began.
             */
            started_at: string | null;
            /** Finished At */
            finished_at: string | null;
            /** Reason */
            reason: string | null;
            /** Metrics */
            metrics: {
                [key: string]: components["schemas"]["DerivedMetric"] | components["schemas"]["Metric"];
            };
            /** Traces */
            traces: components["schemas"]["TraceSummary"][];
            /** Notes */
            notes: string[];
            /**
             * Conditions
             * @description What it ran under, such as `kernel`, `throttled`, the meter's settings and the hashes of its files.
             */
            conditions: {
                [key: string]: boolean | number | string;
            };
            /**
             * Roles
             * @description Empty in a run without roles. With them, `board` is the first role's, and names are `<role>/<name>`.
             * @default {}
             */
            roles: {
                [key: string]: components["schemas"]["RoleResult"];
            };
            /**
             * Time Error
             * @description Seconds by which the times of two roles may be off against each other, at most.
             */
            time_error: number | null;
            /**
             * Lane
             * @description Its value on the board axis, such as `jetson`, if the experiment's `board` is a list.
             */
            lane: string | null;
            /**
             * Warmup
             * @description It only warms the board up, and its figures count for nothing.
             * @default false
             */
            warmup: boolean;
            /**
             * Position
             * @description Its place in the seeded order in which boards get the experiment's runs, from 0.
             * @default 0
             */
            position: number;
            /**
             * Experiment Id
             * Format: uuid
             */
            experiment_id: string;
            /** Experiment Name */
            experiment_name: string;
            /** Log Bytes */
            log_bytes: number;
            /** Artifacts */
            artifacts: components["schemas"]["File-Output"][];
            /**
             * Earlier Attempts
             * @default []
             */
            earlier_attempts: components["schemas"]["EarlierAttempt"][];
            /** @description Why it has not started, while it is queued. */
            waiting: components["schemas"]["Waiting"] | null;
        };
        /** RunResult */
        RunResult: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            state: components["schemas"]["State"];
            /** Board */
            board: string | null;
            /** Params */
            params: {
                [key: string]: boolean | number | string;
            };
            /** Repeat */
            repeat: number;
            /**
             * Submitted At
             * Format: date-time
             */
            submitted_at: string;
            /**
             * Started At
             * @description When the workload's command began.
             */
            started_at: string | null;
            /** Finished At */
            finished_at: string | null;
            /** Reason */
            reason: string | null;
            /** Metrics */
            metrics: {
                [key: string]: components["schemas"]["DerivedMetric"] | components["schemas"]["Metric"];
            };
            /** Traces */
            traces: components["schemas"]["TraceSummary"][];
            /** Notes */
            notes: string[];
            /**
             * Conditions
             * @description What it ran under, such as `kernel`, `throttled`, the meter's settings and the hashes of its files.
             */
            conditions: {
                [key: string]: boolean | number | string;
            };
            /**
             * Roles
             * @description Empty in a run without roles. With them, `board` is the first role's, and names are `<role>/<name>`.
             * @default {}
             */
            roles: {
                [key: string]: components["schemas"]["RoleResult"];
            };
            /**
             * Time Error
             * @description Seconds by which the times of two roles may be off against each other, at most.
             */
            time_error: number | null;
            /**
             * Lane
             * @description Its value on the board axis, such as `jetson`, if the experiment's `board` is a list.
             */
            lane: string | null;
            /**
             * Warmup
             * @description It only warms the board up, and its figures count for nothing.
             * @default false
             */
            warmup: boolean;
            /**
             * Position
             * @description Its place in the seeded order in which boards get the experiment's runs, from 0.
             * @default 0
             */
            position: number;
        };
        /**
         * ScheduleChange
         * @description What is left out stays as it is.
         */
        ScheduleChange: {
            /** Cron */
            cron?: string | null;
            /** Zone */
            zone?: string | null;
            /** Paused */
            paused?: boolean | null;
        };
        /** ScheduleInfo */
        ScheduleInfo: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Name
             * @description Its experiment's.
             */
            name: string;
            /** Owner */
            owner: string;
            /** Cron */
            cron: string;
            /** Zone */
            zone: string;
            /** Paused */
            paused: boolean;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Next At
             * @description Null while it is paused.
             */
            next_at: string | null;
            /**
             * Last At
             * @description When it last submitted.
             */
            last_at: string | null;
            /** Last Experiment Id */
            last_experiment_id: string | null;
            /**
             * Note
             * @description Why its last turn submitted nothing, or why the lab paused it.
             */
            note: string | null;
        };
        /** Seen */
        Seen: {
            /**
             * Value
             * @description Null where the condition was not recorded.
             */
            value: boolean | number | string | null;
            /** Runs */
            runs: number;
        };
        /** Series */
        Series: {
            /** Metric */
            metric: string;
            /** Unit */
            unit: string;
            source: components["schemas"]["Source"];
            /**
             * At
             * @description The places, in the answer's `groups`, `pairs` or `experiments`.
             */
            at: number[];
            /**
             * Doubts
             * @description The places at which each applies.
             */
            doubts: {
                [key: string]: number[];
            };
            /** Scope */
            scope: string | null;
            /** Board Type */
            board_type: string | null;
            /**
             * Count
             * @description Runs with a value.
             */
            count: number[];
            median: components["schemas"]["Values"];
            /** @description The median's interval, with `high`. */
            low: components["schemas"]["Values"];
            high: components["schemas"]["Values"];
            mean: components["schemas"]["Values"];
            mean_low: components["schemas"]["Values"];
            mean_high: components["schemas"]["Values"];
            deviation: components["schemas"]["Values"];
            q1: components["schemas"]["Values"];
            q3: components["schemas"]["Values"];
            min: components["schemas"]["Values"];
            max: components["schemas"]["Values"];
            outliers: components["schemas"]["Outliers"];
        };
        /** SessionInfo */
        SessionInfo: {
            /** Name */
            name: string;
            /** @description The user's, or less if the token is limited. */
            role: components["schemas"]["UserRole"];
            /** Sign In */
            sign_in: ("password" | "oidc") | null;
        };
        /** SignInLink */
        SignInLink: {
            /** Url */
            url: string;
        };
        /** SignOnRequest */
        SignOnRequest: {
            /**
             * Next
             * @default /
             */
            next: string;
            /** Invitation */
            invitation?: string | null;
        };
        /** SkippedCheck */
        SkippedCheck: {
            /** Name */
            name: string;
            /** Reason */
            reason: string;
        };
        /** Staging */
        Staging: {
            /**
             * Attempts
             * @description For each file, what its reports are sent under.
             */
            attempts: string[];
            /**
             * Lease
             * @description Seconds without a call after which all that was staged is dropped.
             */
            lease: number;
        };
        /** StagingRequest */
        StagingRequest: {
            /**
             * Id
             * Format: uuid
             * @description Random, and of the caller's choice, so that the call can be repeated. The experiment gets it.
             */
            id: string;
            /** Files */
            files: number;
        };
        /**
         * State
         * @description `failed` is the workload's fault, `broken` the lab's.
         * @enum {string}
         */
        State: "queued" | "running" | "passed" | "failed" | "broken" | "cancelled";
        /** Summary */
        Summary: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            state: components["schemas"]["State"];
            /**
             * By
             * @description The parameters that tell the groups apart.
             */
            by: string[];
            /**
             * Pooled
             * @description Those that vary within the groups.
             */
            pooled: string[];
            /** @description Those that have one value throughout. */
            fixed: components["schemas"]["Params"];
            /** Boards */
            boards: string[];
            /**
             * Metrics
             * @description All that there are, the main ones first, whether they are among the series or not.
             */
            metrics: string[];
            /**
             * Total
             * @description Groups, whatever `offset` and `limit` are.
             */
            total: number;
            /** Groups */
            groups: components["schemas"]["Group"][];
            /** Series */
            series: components["schemas"]["Series"][];
        };
        /** Tail */
        Tail: {
            /**
             * Threshold
             * @description Null for blocks.
             */
            threshold: number | null;
            /**
             * Exceedances
             * @description Samples above the threshold.
             */
            exceedances: number | null;
            /** Scale */
            scale: number;
            /** Shape */
            shape: number;
            /**
             * Level
             * @description What is exceeded once in a return period, on average. A cluster counts once.
             */
            level: number;
            /**
             * Interval
             * @description Of the level, at 95%. The upper end is null if the data set none.
             */
            interval: [
                number,
                number | null
            ];
            /**
             * Method
             * @enum {string}
             */
            method: "peaks" | "blocks";
            /**
             * Location
             * @description Of the fit. For peaks it is the threshold, or the nearest edge between two steps of the values.
             */
            location: number;
            /** Shape Interval */
            shape_interval: [
                number,
                number
            ];
            /**
             * Extremes
             * @description How many peaks or blocks were fitted.
             */
            extremes: number;
            /** Decluster */
            decluster: number | null;
            /** Block */
            block: number | null;
            /**
             * Resolution
             * @description The step that the fit allows for, or 0.
             */
            resolution: number;
            /**
             * Fits
             * @description Whether the highest peaks agree with the fit. Null for blocks.
             */
            fits: boolean | null;
            /** Return Period */
            return_period: number;
            /**
             * Return Seconds
             * @description The same as a time, if the trace has times.
             */
            return_seconds: number | null;
            /** Samples */
            samples: number;
            /** Largest */
            largest: number;
            /** Unit */
            unit: string;
            source: components["schemas"]["Source"];
            /** Notes */
            notes: string[];
            plots: components["schemas"]["TailPlots"] | null;
        };
        /** TailPlots */
        TailPlots: {
            /** @description Null for blocks. */
            mean_residual_life: components["schemas"]["MeanResidualLife"] | null;
            probability: components["schemas"]["ProbabilityPlot"];
            return_level: components["schemas"]["ReturnLevelPlot"];
        };
        /** TokenInfo */
        TokenInfo: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            /**
             * Kind
             * @enum {string}
             */
            kind: "api" | "agent" | "enrolment";
            /**
             * User
             * @description Its holder, unless that is an agent.
             */
            user: string | null;
            role: components["schemas"]["UserRole"] | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Expires At */
            expires_at: string | null;
        };
        /** TokenRequest */
        TokenRequest: {
            /**
             * Name
             * @description Of the agent, for an agent's token; else what the token is for.
             */
            name: string;
            /**
             * Kind
             * @description An agent's host trades an enrolment token, once, for the agent's own token.
             * @default api
             * @enum {string}
             */
            kind: "api" | "agent" | "enrolment";
            /** @description The most that an API token may do, if that is less than its holder may. */
            role?: components["schemas"]["UserRole"] | null;
            /**
             * Expires In
             * @description Seconds. By default 90 days for an API token, a day for an enrolment, and never for an agent.
             */
            expires_in?: number | "never" | null;
        };
        /** TokenSignIn */
        TokenSignIn: {
            /**
             * Token
             * @description That of a one-time link, or an API token.
             */
            token: string;
        };
        /** TraceInfo */
        TraceInfo: {
            /**
             * Name
             * @description `<role>/<name>` in a run with roles.
             */
            name: string;
            /**
             * Unit
             * @default
             */
            unit: string;
            /** @default measured */
            source: components["schemas"]["Source"];
            /**
             * Rate
             * @description Samples a second, as declared. An events trace has none.
             */
            rate: number | null;
            /**
             * Dtype
             * @default float64
             * @enum {string}
             */
            dtype: "float32" | "float64" | "int16" | "uint16" | "int32" | "uint32" | "int64" | "uint64";
            /**
             * Scale
             * @description A stored sample times `scale` is a value in `unit`.
             * @default 1
             */
            scale: number;
            /**
             * Region
             * @description The trace is the marks of the region `name`: float64 events, see `REGION_BEGIN`.
             * @default false
             */
            region: boolean;
            /**
             * Update Period
             * @description Seconds between two updates of the sensor, where that is longer than between two samples.
             */
            update_period: number | null;
            /**
             * Voltage
             * @description The rail's fixed supply, by which its current follows from its power, and the reverse.
             */
            voltage: number | null;
            /**
             * Scope
             * @description How much of the board the rail feeds.
             */
            scope: ("supply" | "module" | "package") | null;
            /**
             * Histogram
             * @description The trace has values with counts and no times: float64 events at time 0, each value followed by its count.
             * @default false
             */
            histogram: boolean;
            /** Si Unit */
            si_unit: string;
            /**
             * Si Factor
             * @description A value in `unit` times this is a value in `si_unit`.
             */
            si_factor: number;
            /**
             * Origin
             * @description The run's start, in nanoseconds on the clock of the trace's chunks.
             */
            origin: number;
            /** Start */
            start: number | null;
            /** Stop */
            stop: number | null;
            /**
             * Count
             * @description Of samples; of a histogram, its stored bins.
             */
            count: number;
            /** Sealed */
            sealed: boolean;
        };
        /**
         * TraceSpec
         * @description What does not change over a trace.
         *
         *     `power` and `current` name the board's total rail; `power.RAIL` and `current.RAIL` its other rails.
         */
        TraceSpec: {
            /** Name */
            name: string;
            /**
             * Unit
             * @default
             */
            unit: string;
            /** @default measured */
            source: components["schemas"]["Source"];
            /**
             * Rate
             * @description Samples a second, as declared. An events trace has none.
             */
            rate?: number | null;
            /**
             * Dtype
             * @default float64
             * @enum {string}
             */
            dtype: "float32" | "float64" | "int16" | "uint16" | "int32" | "uint32" | "int64" | "uint64";
            /**
             * Scale
             * @description A stored sample times `scale` is a value in `unit`.
             * @default 1
             */
            scale: number;
            /**
             * Region
             * @description The trace is the marks of the region `name`: float64 events, see `REGION_BEGIN`.
             * @default false
             */
            region: boolean;
            /**
             * Update Period
             * @description Seconds between two updates of the sensor, where that is longer than between two samples.
             */
            update_period?: number | null;
            /**
             * Voltage
             * @description The rail's fixed supply, by which its current follows from its power, and the reverse.
             */
            voltage?: number | null;
            /**
             * Scope
             * @description How much of the board the rail feeds.
             */
            scope?: ("supply" | "module" | "package") | null;
            /**
             * Histogram
             * @description The trace has values with counts and no times: float64 events at time 0, each value followed by its count.
             * @default false
             */
            histogram: boolean;
        };
        /** TraceSummary */
        TraceSummary: {
            /** Name */
            name: string;
            /** Unit */
            unit: string;
            source: components["schemas"]["Source"];
            /**
             * Count
             * @description Samples that are there; missing ones are not counted.
             */
            count: number;
            /** Duration */
            duration: number;
            /** Mean */
            mean: number | null;
            /** Min */
            min: number | null;
            /** Max */
            max: number | null;
            /** P50 */
            p50: number | null;
            /** P99 */
            p99: number | null;
            /** Integral */
            integral: number | null;
            /**
             * Gaps
             * @description Stretches of missing samples.
             */
            gaps: number;
            /**
             * Histogram
             * @description It has values with counts and no times, so its duration is 0.
             * @default false
             */
            histogram: boolean;
        };
        /** Upload */
        Upload: {
            /** Sha256 */
            sha256: string;
            /** Size */
            size: number;
        };
        /**
         * UserChange
         * @description What is left out stays as it is.
         */
        UserChange: {
            role?: components["schemas"]["UserRole"] | null;
            /** Disabled */
            disabled?: boolean | null;
        };
        /** UserInfo */
        UserInfo: {
            /** Name */
            name: string;
            role: components["schemas"]["UserRole"];
            /** Disabled */
            disabled: boolean;
            /**
             * Sign In
             * @description None until an invitation is accepted. Links and tokens work in any case.
             */
            sign_in: ("password" | "oidc") | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
        };
        /** UserRequest */
        UserRequest: {
            /** Name */
            name: string;
            /** @default member */
            role: components["schemas"]["UserRole"];
        };
        /**
         * UserRole
         * @description A viewer reads, a member also runs experiments, and an admin also looks after the lab.
         * @enum {string}
         */
        UserRole: "viewer" | "member" | "admin";
        Values: (number | null)[];
        /** Waiting */
        Waiting: {
            cause: components["schemas"]["Cause"];
            /** Reason */
            reason: string;
            /**
             * Place
             * @description Among the waiting runs that want the same boards, from 1, as things stand. Null while it is held.
             */
            place: number | null;
            /**
             * Estimated Start
             * @description From how long runs have taken. Null if it waits for something that has no set end.
             */
            estimated_start: string | null;
            /**
             * By Timeouts
             * @description Some runs before it have not been timed, and count as lasting until their timeouts. It may start much sooner.
             * @default false
             */
            by_timeouts: boolean;
        };
        /** Ways */
        Ways: {
            /**
             * Oidc
             * @description What the lab's OpenID provider is called, if it has one.
             */
            oidc: string | null;
        };
        /** WebhookInfo */
        WebhookInfo: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Url */
            url: string;
            /** Types */
            types: string[];
            /** Owner */
            owner: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
        };
        /** WebhookRequest */
        WebhookRequest: {
            /** Url */
            url: string;
            /**
             * Types
             * @description The events that it gets.
             * @default [
             *       "experiment"
             *     ]
             */
            types: string[];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    get_health: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_limits: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Limits"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_experiment_schema: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_traces: {
        parameters: {
            query?: {
                name?: string | null;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TraceInfo"][];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_overview: {
        parameters: {
            query: {
                name: string;
                points?: number;
                start?: number | null;
                stop?: number | null;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OverviewBody"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_integral: {
        parameters: {
            query: {
                name: string;
                start?: number | null;
                stop?: number | null;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IntegralBody"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_quantiles: {
        parameters: {
            query: {
                name: string;
                q: number[];
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["QuantilesBody"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_bins: {
        parameters: {
            query: {
                name: string;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BinsBody"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_chunks: {
        parameters: {
            query: {
                name: string;
                start?: number | null;
                stop?: number | null;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_samples: {
        parameters: {
            query: {
                name: string;
                start?: number | null;
                stop?: number | null;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_regions: {
        parameters: {
            query?: {
                points?: number;
                start?: number | null;
                stop?: number | null;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RegionSpans"][];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_tail: {
        parameters: {
            query: {
                /** @description A number of samples, or a time such as `1h`. */
                return_period: string;
                /** @description With a unit, or in SI base form. It is chosen if left out. */
                threshold?: string | null;
                /** @description Peaks over a threshold, or the maxima of blocks. `blocks` if `block` is given, and otherwise `peaks`. */
                method?: ("peaks" | "blocks") | null;
                /** @description A block's length: a number of samples, or a time. */
                block?: string | null;
                /** @description So many samples in a row below the threshold end a cluster. 0 is for none. It is chosen if left out. */
                decluster?: number | null;
                /** @description The step in which values come. 0 takes them as exact. It is found if left out. */
                resolution?: string | null;
                plots?: boolean;
                /** @description The trace's. */
                name: string;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tail"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    start_recording: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RecordingRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recording"];
                };
            };
            /** @description A repeat under an Idempotency-Key, whose first answer is not kept. See `Location`. */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    send_reports: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                attempt_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    open_trace: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                attempt_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TraceSpec"];
            };
        };
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    append_samples: {
        parameters: {
            query: {
                name: string;
                sequence: number;
                first?: number | null;
            };
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                attempt_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    finish_recording: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                attempt_id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Finished"] | null;
            };
        };
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    import_file: {
        parameters: {
            query?: {
                /** @description The file's format, if its content does not show it. */
                format?: string | null;
                /** @description The column of times, by its heading or its number from 1. */
                time_column?: string | null;
                /** @description The unit of the times, such as ms. */
                time_unit?: string | null;
                /** @description The column or rail that is the whole device's, or the thread, tag, host or direction that is the latency. */
                column?: string | null;
                /** @description The unit of the values, such as mW or us. */
                unit?: string | null;
                /** @description Samples a second, such as 5kHz, for a file without times. */
                rate?: number | null;
                /** @description The supply, such as 3.3V, for a file with current and no power. */
                voltage?: number | null;
                /** @description The decimal mark of the whole file. */
                decimal?: ("point" | "comma") | null;
                /** @description The reading at which an energy counter starts again from 0, in the counter's unit. */
                counter_range?: number | null;
                /** @description Whether a table's column of energy is a running counter, or each row's share since the row before. */
                energy?: ("counter" | "per-row") | null;
                /** @description A table's headings, such as "time (s),power (mW)", if it has none or wrong ones. */
                columns?: string | null;
                /** @description The order of year, month and day in a table's dates. */
                date_order?: ("ymd" | "dmy" | "mdy") | null;
                /** @description How many devices' rows take turns in a table, if no column tells them apart. */
                devices?: number | null;
                /** @description The longest time between a table's rows, such as 5s, that is not a gap. */
                longest_step?: number | null;
                /** @description The file's name, for messages and the run's conditions. */
                file?: string;
                /** @description Of the experiment; by default the file's. */
                name?: string | null;
                /** @description NAME=VALUE, for the experiment's history. */
                label?: string[];
                /** @description Seconds after which the answer is 202, if the lab is still at it. */
                wait?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Results"];
                };
            };
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PendingImport"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_import: {
        parameters: {
            query?: {
                /** @description Seconds to wait for something new, before answering. */
                wait?: number;
            };
            header?: never;
            path: {
                import_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Results"];
                };
            };
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PendingImport"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    discard_import: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                import_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    begin_import: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["StagingRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Staging"];
                };
            };
            /** @description A repeat under an Idempotency-Key, whose first answer is not kept. See `Location`. */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    stage_reports: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                import_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    commit_import: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                import_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ImportCommit"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Progress"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_run: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunDetail"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    cancel_run: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_log: {
        parameters: {
            query?: {
                role?: string | null;
                attempt?: string | null;
                offset?: number;
                limit?: number;
                /** @description Seconds to wait for something new, before answering. */
                wait?: number;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    download_artifact: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
                path: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_experiments: {
        parameters: {
            query?: {
                owner?: string | null;
                state?: components["schemas"]["State"] | null;
                /** @description The whole name. */
                name?: string | null;
                /** @description Submitted at this time or later. */
                since?: string | null;
                /** @description Submitted before this time. */
                until?: string | null;
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Progress_"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    submit_experiment: {
        parameters: {
            query?: {
                runs?: boolean;
            };
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Experiment"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Results"];
                };
            };
            /** @description A repeat under an Idempotency-Key, whose first answer is not kept. See `Location`. */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_results: {
        parameters: {
            query?: {
                runs?: boolean;
            };
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Results"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    delete_experiment: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_latest_runs: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunResult"][];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_progress: {
        parameters: {
            query?: {
                after?: number;
                /** @description Seconds to wait for something new, before answering. */
                wait?: number;
            };
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Progress"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_definition: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    } | null;
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    cancel_experiment: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Progress"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_summary: {
        parameters: {
            query?: {
                /** @description Leave out the first so many groups. */
                offset?: number;
                /** @description Of groups. Without it, all. */
                limit?: number | null;
                /** @description Without any, all of them. */
                metric?: string[] | null;
                /** @description Without `metric`, only the ten main ones. */
                main?: boolean;
                /** @description Parameters to keep apart; the others are pooled. Empty, it pools all. */
                by?: string[] | null;
                /** @description `name=value`. A name that is given again may have either. */
                where?: string[] | null;
                /** @description A capacity such as `2000mAh` or `7.4Wh`, in place of the experiment's. */
                battery?: string | null;
            };
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Summary"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_comparison: {
        parameters: {
            query?: {
                /** @description `name=value`. A name that is given again may have either. */
                of?: string[] | null;
                /** @description `name=value`. A name that is given again may have either. */
                over?: string[] | null;
                /** @description An experiment's id, or the name of one that passed. */
                baseline?: string | null;
                /** @description Without any, all of them. */
                metric?: string[] | null;
                /** @description Without `metric`, only the ten main ones. */
                main?: boolean;
                /** @description Parameters to keep apart; the others are pooled. Empty, it pools all. */
                by?: string[] | null;
                /** @description `name=value`. A name that is given again may have either. */
                where?: string[] | null;
                /** @description A capacity such as `2000mAh` or `7.4Wh`, in place of the experiment's. */
                battery?: string | null;
            };
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Comparison"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_history: {
        parameters: {
            query: {
                name: string;
                metric: string;
                /** @description `name=value`. A name that is given again may have either. */
                where?: string[] | null;
                /** @description `name=value`. A name that is given again may have either. */
                label?: string[] | null;
                owner?: string | null;
                /** @description A capacity such as `2000mAh` or `7.4Wh`, in place of the experiment's. */
                battery?: string | null;
                /** @description Of experiments, counted from the newest. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["History"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    rerun_experiment: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Progress"];
                };
            };
            /** @description A repeat under an Idempotency-Key, whose first answer is not kept. See `Location`. */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_differences: {
        parameters: {
            query?: {
                against?: string | null;
            };
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Differences"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    upload_crate: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportedCrate"];
                };
            };
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportedCrate"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_export_formats: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ExportFormat"][];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    export_experiment: {
        parameters: {
            query?: {
                /** @description Without it, that of `file`'s suffix, or else csv. */
                format?: string | null;
                /** @description The name under which it will be saved. */
                file?: string | null;
                /** @description A trace's name. A run's export defaults to its main trace. */
                trace?: string | null;
                start?: number | null;
                /** @description Seconds from the run's start. The span excludes its stop. */
                stop?: number | null;
                /** @description Reduce each longer trace to at most so many buckets. */
                points?: number | null;
                /** @description The number of one of the experiment's plots. */
                plot?: number | null;
                /** @description Add a column for each condition. */
                conditions?: boolean;
                /** @description Include the warm-up runs. */
                warmup?: boolean;
            };
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/csv": unknown;
                    "application/vnd.apache.parquet": unknown;
                    "application/zip": unknown;
                    "application/xml": unknown;
                    "application/json": unknown;
                    "text/html": unknown;
                    "image/svg+xml": unknown;
                    "application/pdf": unknown;
                    "text/plain": unknown;
                    "application/octet-stream": unknown;
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    export_run: {
        parameters: {
            query?: {
                /** @description Without it, that of `file`'s suffix, or else csv. */
                format?: string | null;
                /** @description The name under which it will be saved. */
                file?: string | null;
                /** @description A trace's name. A run's export defaults to its main trace. */
                trace?: string | null;
                start?: number | null;
                /** @description Seconds from the run's start. The span excludes its stop. */
                stop?: number | null;
                /** @description Reduce each longer trace to at most so many buckets. */
                points?: number | null;
                /** @description The number of one of the experiment's plots. */
                plot?: number | null;
                /** @description Add a column for each condition. */
                conditions?: boolean;
                /** @description Include the warm-up runs. */
                warmup?: boolean;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/csv": unknown;
                    "application/vnd.apache.parquet": unknown;
                    "application/zip": unknown;
                    "application/xml": unknown;
                    "application/json": unknown;
                    "text/html": unknown;
                    "image/svg+xml": unknown;
                    "application/pdf": unknown;
                    "text/plain": unknown;
                    "application/octet-stream": unknown;
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_plots: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlotEntry"][];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_plot: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                experiment_id: string;
                number: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlotData"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_picture: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                experiment_id: string;
                number: number;
                form: "svg" | "pdf";
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "image/svg+xml": unknown;
                    "application/pdf": unknown;
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_queue: {
        parameters: {
            query?: {
                owner?: string | null;
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_QueueEntry_"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_experiment_queue: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string | null;
            };
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_QueueEntry_"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_builtins: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Builtin"][];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    check_draft: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Draft"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DraftSummary"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    submit_draft: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DraftWithFiles"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Progress"];
                };
            };
            /** @description A repeat under an Idempotency-Key, whose first answer is not kept. See `Location`. */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_builds: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BuildStatus"][];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_build_log: {
        parameters: {
            query?: {
                offset?: number;
                limit?: number;
                /** @description Seconds to wait for something new, before answering. */
                wait?: number;
            };
            header?: never;
            path: {
                build_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_boards: {
        parameters: {
            query?: {
                /** @description Any of these. */
                state?: ("idle" | "busy" | "reserved" | "draining" | "maintenance" | "quarantined" | "unhealthy" | "offline")[] | null;
                /** @description All of these. */
                tag?: string[] | null;
                name?: string | null;
                kind?: string | null;
                agent?: string | null;
                holder?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BoardStatus"][];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_agents: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AgentStatus"][];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    set_board_mode: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ModeChange"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BoardStatus"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    set_agent_mode: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ModeChange"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BoardStatus"][];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    check_board: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BoardStatus"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    forget_board: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    forget_agent: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_reservations: {
        parameters: {
            query?: {
                board?: string | null;
                user?: string | null;
                mine?: boolean;
                /** @description Those that end after it. By default, now. */
                since?: string | null;
                /** @description Those that start before it. */
                until?: string | null;
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_ReservationInfo_"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    reserve: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReservationRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReservationInfo"];
                };
            };
            /** @description A repeat under an Idempotency-Key, whose first answer is not kept. See `Location`. */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_reservation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                reservation_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReservationInfo"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    release_reservation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                reservation_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    move_reservation_end: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                reservation_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewEnd"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReservationInfo"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    power_cycle: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    upload_file: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Upload"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    missing_files: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": string[];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": string[];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    download_file: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                sha256: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_users: {
        parameters: {
            query?: {
                role?: components["schemas"]["UserRole"] | null;
                disabled?: boolean | null;
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_UserInfo_"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    create_user: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UserRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Invitation"];
                };
            };
            /** @description A repeat under an Idempotency-Key, whose first answer is not kept. See `Location`. */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    invite_user: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Invitation"];
                };
            };
            /** @description A repeat under an Idempotency-Key, whose first answer is not kept. See `Location`. */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    change_user: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UserChange"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UserInfo"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_ways: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ways"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_session: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SessionInfo"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    sign_in: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TokenSignIn"];
            };
        };
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    sign_out: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    sign_in_with_password: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PasswordSignIn"];
            };
        };
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    log_in: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Login"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewToken"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    accept_invitation: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Acceptance"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UserInfo"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    create_sign_in_link: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignInLink"];
                };
            };
            /** @description A repeat under an Idempotency-Key, whose first answer is not kept. See `Location`. */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    set_password: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PasswordChange"];
            };
        };
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    begin_sign_on: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SignOnRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignInLink"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    finish_sign_on: {
        parameters: {
            query: {
                state: string;
                code?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_tokens: {
        parameters: {
            query?: {
                user?: string | null;
                kind?: ("api" | "agent" | "enrolment") | null;
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_TokenInfo_"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    create_token: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TokenRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewToken"];
                };
            };
            /** @description A repeat under an Idempotency-Key, whose first answer is not kept. See `Location`. */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    revoke_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                token_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    enrol_agent: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Enrolment"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewToken"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_audit: {
        parameters: {
            query?: {
                actor?: string | null;
                /** @description Such as `token.revoke`, or `token` for all of those. */
                action?: string | null;
                subject?: string | null;
                since?: string | null;
                until?: string | null;
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_AuditEntry_"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_runs: {
        parameters: {
            query?: {
                state?: components["schemas"]["State"] | null;
                /** @description That of any role, in the run's last try. */
                board?: string | null;
                /** @description Leave out the results' first so many runs. */
                offset?: number;
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string | null;
            };
            header?: never;
            path: {
                experiment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_RunResult_"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_schedules: {
        parameters: {
            query?: {
                owner?: string | null;
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_ScheduleInfo_"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    create_schedule: {
        parameters: {
            query: {
                cron: string;
                zone?: string;
            };
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Experiment"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScheduleInfo"];
                };
            };
            /** @description A repeat under an Idempotency-Key, whose first answer is not kept. See `Location`. */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_schedule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                schedule_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScheduleInfo"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    delete_schedule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                schedule_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    change_schedule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                schedule_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ScheduleChange"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScheduleInfo"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_webhooks: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_WebhookInfo_"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    create_webhook: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WebhookRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewWebhook"];
                };
            };
            /** @description A repeat under an Idempotency-Key, whose first answer is not kept. See `Location`. */
            303: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    delete_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                webhook_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    ping_webhook: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                webhook_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    list_deliveries: {
        parameters: {
            query?: {
                state?: ("pending" | "delivered" | "failed") | null;
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string | null;
            };
            header?: never;
            path: {
                webhook_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_DeliveryInfo_"];
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    retry_delivery: {
        parameters: {
            query?: never;
            header?: {
                /** @description For a day, the same request with the same key gets the first answer and is not done again. */
                "Idempotency-Key"?: string;
            };
            path: {
                webhook_id: string;
                delivery_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    stream_events: {
        parameters: {
            query?: {
                type?: string[];
                /** @description 0 is the oldest that is kept. */
                after?: number | null;
                /** @description Seconds to wait for something new, before answering. */
                wait?: number;
            };
            header?: {
                "last-event-id"?: number | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Server-sent events. Each one's data is an `Event`. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": unknown;
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    get_metrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            /** @description The request is wrong, or not allowed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description The lab failed, is away or is full. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
}
