version: "2"
linters:
  enable: [depguard, lll]
  settings:
    lll: {line-length: 120, tab-width: 1}
    # The floors of docs/architecture.md. Each rule lists what a folder may import of this module; tests are exempt.
    depguard:
      rules:
        floor-0-election:
          files: ["${base-path}/election/**", "!$test"]
          list-mode: lax
          allow: [electsim/election]
          deny: [{pkg: electsim, desc: a folder imports only from the floors below it}]
        floor-0-scenarios:
          files: ["${base-path}/scenarios/**", "!$test"]
          list-mode: lax
          allow: [electsim/scenarios]
          deny: [{pkg: electsim, desc: a folder imports only from the floors below it}]
        floor-1-internal:
          files: ["${base-path}/internal/**", "!$test"]
          list-mode: lax
          allow: [electsim/election, electsim/scenarios, electsim/internal]
          deny: [{pkg: electsim, desc: a folder imports only from the floors below it}]
        floor-2-agent:
          files: ["${base-path}/agent/**", "!$test"]
          list-mode: lax
          allow: [electsim/election, electsim/scenarios, electsim/internal, electsim/agent]
          deny: [{pkg: electsim, desc: a folder imports only from the floors below it}]
        floor-2-analysis:
          files: ["${base-path}/analysis/**", "!$test"]
          list-mode: lax
          allow: [electsim/election, electsim/scenarios, electsim/internal, electsim/analysis]
          deny: [{pkg: electsim, desc: a folder imports only from the floors below it}]
        pipeline-runs:
          files: ["${base-path}/analysis/internal/runs/**", "!$test"]
          deny:
            - {pkg: electsim/analysis/internal/estimate, desc: a stage of the report takes only what the one before gives}
            - {pkg: electsim/analysis/internal/report, desc: a stage of the report takes only what the one before gives}
            - {pkg: electsim/analysis/internal/document, desc: a stage of the report takes only what the one before gives}
            - {pkg: electsim/analysis/internal/render, desc: a stage of the report takes only what the one before gives}
            - {pkg: electsim/analysis/internal/figure, desc: a stage of the report takes only what the one before gives}
        pipeline-estimate:
          files: ["${base-path}/analysis/internal/estimate/**", "!$test"]
          deny:
            - {pkg: electsim/analysis/internal/report, desc: a stage of the report takes only what the one before gives}
            - {pkg: electsim/analysis/internal/document, desc: a stage of the report takes only what the one before gives}
            - {pkg: electsim/analysis/internal/render, desc: a stage of the report takes only what the one before gives}
            - {pkg: electsim/analysis/internal/figure, desc: a stage of the report takes only what the one before gives}
        pipeline-report:
          files: ["${base-path}/analysis/internal/report/**", "!$test"]
          deny:
            - {pkg: electsim/analysis/internal/render, desc: a stage of the report takes only what the one before gives}
        pipeline-render:
          files: ["${base-path}/analysis/internal/render/**", "!$test"]
          deny:
            - {pkg: electsim/analysis/internal/runs, desc: a stage of the report takes only what the one before gives}
            - {pkg: electsim/analysis/internal/estimate, desc: a stage of the report takes only what the one before gives}
            - {pkg: electsim/analysis/internal/report, desc: a stage of the report takes only what the one before gives}
            - {pkg: electsim/analysis/internal/metrics, desc: a stage of the report takes only what the one before gives}
        floor-2-ns3-glue:
          files: ["${base-path}/ns3-glue/**", "!$test"]
          list-mode: lax
          allow: [electsim/election, electsim/scenarios, electsim/internal, electsim/ns3-glue]
          deny: [{pkg: electsim, desc: a folder imports only from the floors below it}]
        floor-2-realnet:
          files: ["${base-path}/realnet/**", "!$test"]
          list-mode: lax
          allow: [electsim/election, electsim/scenarios, electsim/internal, electsim/realnet]
          deny: [{pkg: electsim, desc: a folder imports only from the floors below it}]
        floor-3-bridge:
          files: ["${base-path}/bridge/**", "!$test"]
          list-mode: lax
          allow: [electsim/election, electsim/scenarios, electsim/internal, electsim/agent, electsim/analysis, electsim/ns3-glue, electsim/realnet, electsim/bridge]
          deny: [{pkg: electsim, desc: a folder imports only from the floors below it}]
        floor-4-campaign:
          files: ["${base-path}/campaign/**", "!$test"]
          list-mode: lax
          allow: [electsim/election, electsim/scenarios, electsim/internal, electsim/agent, electsim/analysis, electsim/ns3-glue, electsim/realnet, electsim/bridge, electsim/campaign]
          deny: [{pkg: electsim, desc: a folder imports only from the floors below it}]
        floor-4-live:
          files: ["${base-path}/live/**", "!$test"]
          list-mode: lax
          allow: [electsim/election, electsim/scenarios, electsim/internal, electsim/agent, electsim/analysis, electsim/ns3-glue, electsim/realnet, electsim/bridge, electsim/live]
          deny: [{pkg: electsim, desc: a folder imports only from the floors below it}]
        floor-5-cli:
          files: ["${base-path}/cli/**", "!$test"]
          list-mode: lax
          allow: [electsim/election, electsim/scenarios, electsim/internal, electsim/agent, electsim/analysis, electsim/ns3-glue, electsim/realnet, electsim/bridge, electsim/campaign, electsim/live, electsim/cli]
          deny: [{pkg: electsim, desc: a folder imports only from the floors below it}]
