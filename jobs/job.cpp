#include "brink/job.hpp"

#include "jobs/commands.hpp"

namespace brink {

using jobs::Session;

namespace {

std::shared_ptr<const jobs::Input> with_attachment(jobs::Input input, const std::string& name,
                                                   jobs::Attachment attachment) {
  attachment.validate(name);
  input.attachments[name] = std::make_shared<const jobs::Attachment>(std::move(attachment));
  return std::make_shared<const jobs::Input>(std::move(input));
}

}  // namespace

Job::Job(jobs::Input input) : input_(std::make_shared<const jobs::Input>(std::move(input))) {}

Job Job::from_file(const std::filesystem::path& file) {
  return Job({.document = io::Document::load(file)});
}

Job Job::from_text(std::string_view yaml, const std::filesystem::path& name) {
  return Job({.document = io::Document::parse(yaml, name)});
}

Job Job::from_tree(const Tree& settings, const std::filesystem::path& name) {
  return Job({.document = io::Document::of(settings, name)});
}

Job& Job::set(const std::string& assignment) {
  jobs::Input changed = *input_;
  changed.document.set(assignment);
  return *this = Job(std::move(changed));
}

Job& Job::set(const std::string& key_path, const Tree& value) {
  jobs::Input changed = *input_;
  changed.document.set(key_path, value);
  return *this = Job(std::move(changed));
}

Job& Job::attach(const std::string& name, Table table) {
  input_ = with_attachment(*input_, name, {.table = std::move(table)});
  return *this;
}

Job& Job::attach(const std::string& name, ByName<Field> fields, ByName<double> parameters) {
  input_ = with_attachment(*input_, name, {.fields = std::move(fields), .parameters = std::move(parameters)});
  return *this;
}

JobResult Job::run(const JobOptions& options, const RunOptions& run_options) const {
  Session session("run", input_->document.file, options);
  return session.carry_out([&] { return jobs::run(*input_, run_options, session); });
}

JobResult Job::converge(const JobOptions& options, const ConvergeOptions& converge_options) const {
  Session session("converge", input_->document.file, options);
  return session.carry_out([&] { return jobs::converge(*input_, converge_options, session); });
}

JobResult Job::emulate(const JobOptions& options) const {
  Session session("emulate", input_->document.file, options);
  return session.carry_out([&] { return jobs::emulate(*input_, session); });
}

JobResult Job::regions(const JobOptions& options) const {
  Session session("regions", input_->document.file, options);
  return session.carry_out([&] { return jobs::regions(*input_, session); });
}

JobResult Job::coverage(const JobOptions& options, const CoverageOptions& coverage_options) const {
  Session session("coverage", input_->document.file, options);
  return session.carry_out([&] { return jobs::coverage(*input_, coverage_options, session); });
}

JobResult Job::study(const JobOptions& options) const {
  Session session("study", input_->document.file, options);
  return session.carry_out([&] { return jobs::study(*input_, session); });
}

JobResult Job::design(const JobOptions& options) const {
  Session session("design", input_->document.file, options);
  return session.carry_out([&] { return jobs::design(*input_, session); });
}

JobResult Job::check(const JobOptions& options) const {
  JobOptions alone = options;
  alone.ranks = {};
  Session session("check", input_->document.file, alone);
  return session.carry_out([&] { return jobs::check(*input_, session); });
}

}  // namespace brink
