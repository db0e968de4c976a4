# Loads test files, runs the tests on chosen lines, and writes their results as RSpec's JSON.
# Each argument such as `test/a_test.rb:3:12` selects tests. The others are minitest's.
module Reqmatrix
  Test = Struct.new(:class_name, :name, :file, :line)

  class << self
    attr_accessor :has_finished

    def select(arguments)
      @lines = arguments.to_h do |argument|
        path, lines = argument.match(/\A(.*\.rb)((?::\d+)*)\z/m).captures
        [File.expand_path(path), lines.scan(/\d+/).map(&:to_i)]
      end
      @planned = {}
      @results = {}.compare_by_identity
      @attempts = Hash.new(0)
      @lines.keys
    end

    # The names among `methods` that were asked for.
    def plan(runnable, methods)
      tests = methods.map { |name| test(runnable.name, name, runnable.instance_method(name).source_location) }
      @planned[runnable] = tests.select do |test|
        lines = @lines[test.file]
        lines && (lines.empty? || lines.include?(test.line))
      end
      @planned[runnable].map(&:name)
    end

    def attempt(instance)
      @attempts[[instance.class, instance.name]] += 1
    end

    def record(result)
      @results[result] = test(result.klass, result.name, result.source_location)
    end

    # `error` is the exception with which Ruby is ending, if any.
    def write(error)
      require "json"
      hooks, results = @results.partition { |_, test| !test.name.match?(/\A(test|bench)_/) }
      errors = hooks.map(&:first).reject { |result| result.passed? || result.skipped? }.map(&:to_s)
      errors << error.full_message(highlight: false) if error && !error.is_a?(SystemExit)
      errors << "minitest did not come to its end" unless has_finished
      report = {
        messages: errors.map { |message| text(message) },
        examples: examples(results),
        summary: { errors_outside_of_examples_count: errors.size },
        summary_line: "#{results.size} tests",
      }
      File.write(File.join(__dir__, "minitest.json"), JSON.generate(report))
    end

    private

    def test(class_name, name, location)
      file, line = location
      Test.new(class_name.to_s, name.to_s, File.expand_path(file.to_s), line.to_i)
    end

    def examples(results)
      retried = @attempts.select { |_, count| count > 1 }.keys.map { |runnable, name| [runnable.name.to_s, name] }
      awaited = @planned.values.flatten(1).tally
      ran = results.map do |result, test|
        awaited[test] = awaited.fetch(test, 1) - 1
        outcome(result).merge(example(test), retried: retried.include?([test.class_name, test.name]))
      end
      ran + awaited.select { |_, count| count > 0 }.map { |test, _| example(test).merge(status: "left out") }
    end

    def example(test)
      description = text(test.name)
      full_description = "#{text(test.class_name)} #{description}"
      { description: description, full_description: full_description, file_path: test.file, line_number: test.line }
    end

    def outcome(result)
      failures = result.failures.reject { |failure| failure.is_a?(Minitest::Skip) }
      if failures.any?
        { status: "failed", exception: { message: text(failures.map(&:message).join("\n")) } }
      elsif result.skipped?
        { status: "pending", pending_message: text(result.failure.message) }
      else
        { status: "passed" }
      end
    end

    def text(string)
      string.dup.force_encoding("UTF-8").scrub
    end
  end

  module Selection
    def runnable_methods
      Reqmatrix.plan(self, super)
    end
  end

  module Attempts
    def run(*)
      Reqmatrix.attempt(self)
      super
    end
  end

  module Recording
    # Every test is planned here, so that one which an interrupt keeps from starting is missed.
    def start
      Minitest::Runnable.runnables.each do |runnable|
        runnable.singleton_class.prepend(Selection)
        runnable.runnable_methods
      end
      super
    end

    def record(result)
      Reqmatrix.record(result)
      super
    end

    def report
      Reqmatrix.has_finished = true
      super
    end
  end
end

selection, options = ARGV.partition { |argument| argument.match?(/\A[^-].*\.rb(:\d+)*\z/m) }
ARGV.replace(options)
files = Reqmatrix.select(selection)

# minitest runs in an `at_exit` too. This one comes first, so it runs last.
process = Process.pid
at_exit { Reqmatrix.write($!) if Process.pid == process }

files.each { |file| require file }
require "minitest/autorun"
Minitest::CompositeReporter.prepend(Reqmatrix::Recording)
Minitest::Test.prepend(Reqmatrix::Attempts)
