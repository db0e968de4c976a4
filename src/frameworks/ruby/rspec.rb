# Adds to the report of RSpec's JSON formatter what would otherwise look like a pass.
require "rspec/core/formatters/json_formatter"

module Reqmatrix
  module JsonReport
    # A loop or a shared group declares several examples on one line. If a filter or an early stop
    # left out some of them, those are reported too, as examples that did not run.
    def stop(notification)
      super
      reported = notification.examples.to_h { |example| [example, true] }
      lines = reported.keys.to_h { |example| [example.location, true] }
      left_out = RSpec.world.all_examples.select do |example|
        metadata = example.metadata
        lines[example.location] && !reported[example] && metadata.fetch(:if, true) && !metadata[:unless]
      end
      output_hash[:examples].concat(left_out.map { |example| format_example(example).merge(status: "left out") })
    end

    private

    # `retry_attempts` comes from rspec-retry.
    def format_example(example)
      entry = super.merge(retried: example.metadata[:retry_attempts].to_i > 0)
      RSpec.configuration.dry_run? ? entry.merge(status: "left out") : entry
    end
  end
end

RSpec::Core::Formatters::JsonFormatter.prepend(Reqmatrix::JsonReport)
